# What `cmake --install` and the packages hold besides oddeven, which installs itself.

# A cross build cannot run its own program, so it is told of one that can.
set(CUREADY_NATIVE_PROGRAM "" CACHE FILEPATH "In a cross build, a cuready that runs on this machine")

install(TARGETS cuready)
if(CUREADY_OLDEST_GLIBC)
  # conda-forge's compiler always writes its own folder into the search path.
  install(CODE [[file(RPATH_REMOVE FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/cuready")]])
endif()
install(FILES LICENSE THIRD_PARTY_NOTICES.md README.md README.zh-CN.md ARCHITECTURE.md CHANGELOG.md
  TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The licence of each library that is compiled in, from the package that it came from.
file(STRINGS THIRD_PARTY_NOTICES.md notices REGEX "`third-party/")
string(REGEX MATCHALL "third-party/[^`]+" notices "${notices}")
foreach(notice IN LISTS notices)
  get_filename_component(package ${notice} NAME)
  install(FILES /usr/share/doc/${package}/copyright OPTIONAL
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party RENAME ${package})
endforeach()

# cuready_install_output(PATH ARGUMENT...) installs what `cuready ARGUMENT...` prints as share/PATH.
function(cuready_install_output path)
  set(program cuready)
  if(CMAKE_CROSSCOMPILING)
    set(program ${CUREADY_NATIVE_PROGRAM})
  endif()
  if(NOT program)
    return()
  endif()
  get_filename_component(name ${path} NAME)
  get_filename_component(folder ${path} DIRECTORY)
  set(output ${PROJECT_BINARY_DIR}/printed/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
  add_custom_command(OUTPUT ${output} COMMAND ${program} ${ARGN} > ${output} DEPENDS ${program} VERBATIM)
  target_sources(printed PRIVATE ${output})
  install(FILES ${output} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

add_custom_target(printed ALL)
cuready_install_output(cuready/completion.ps1 completion powershell)
if(NOT WIN32)
  cuready_install_output(man/man1/cuready.1 manual --format man)
  cuready_install_output(bash-completion/completions/cuready completion bash)
  cuready_install_output(zsh/site-functions/_cuready completion zsh)
  cuready_install_output(fish/vendor_completions.d/cuready.fish completion fish)
endif()
