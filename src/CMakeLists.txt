# These lines are the layering: tests/architecture reads them, and fails on an include that they do
# not allow. A module may include whatever the modules that it uses may.
cuready_module(util)
cuready_module(model USES util)
cuready_module(host USES model)
cuready_module(compat USES model)
cuready_module(probe USES host compat)
cuready_module(apply USES host compat)
cuready_module(output USES compat)
cuready_module(logs USES compat)
cuready_module(binaries USES compat)
cuready_module(project USES host compat)
cuready_module(diagnosis USES output)
cuready_module(toolchain USES probe apply diagnosis logs project)
cuready_module(build USES toolchain binaries)
cuready_module(observe USES toolchain)
cuready_module(verification USES build observe)
cuready_module(remote USES build)
cuready_module(commands/common USES remote verification)

file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} commands/*)
list(REMOVE_ITEM commands commands/common)
foreach(command IN LISTS commands)
  cuready_module(${command} USES commands/common)
endforeach()
cuready_module(cli USES ${commands})

# Only these compute. The others spend their time waiting for programs, and -O1 compiles in two
# thirds of the time.
get_property(waiting GLOBAL PROPERTY CUREADY_MODULES)
list(REMOVE_ITEM waiting
  cuready_util cuready_model cuready_host cuready_logs cuready_binaries cuready_project
  cuready_verification cuready_commands_port)
foreach(module IN LISTS waiting)
  target_compile_options(${module} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

get_property(modules GLOBAL PROPERTY CUREADY_MODULES)
cuready_precompile(cuready_util)
foreach(module IN LISTS modules)
  cuready_reuse_precompiled(${module} cuready_util)
endforeach()
set_source_files_properties(util/diff.cpp util/regex.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

cuready_embed(cuready_util data payload oddeven/include)

# It is C, and so cannot share a target with the precompiled headers.
add_library(cuready_driver_query STATIC ${PROJECT_SOURCE_DIR}/payload/driver_query.c)
target_compile_definitions(cuready_driver_query PRIVATE CUREADY_DRIVER_QUERY_NO_MAIN)
target_link_libraries(cuready_driver_query PRIVATE cuready_options ${CMAKE_DL_LIBS})
target_link_libraries(cuready_host PRIVATE cuready_driver_query)

# Each of these holds a large library that the rest of its module need not wait for.
set_source_files_properties(util/diff.cpp util/regex.cpp util/toml_library.cpp cli/command_line.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(cli/command_line.cpp
  PROPERTIES COMPILE_DEFINITIONS CUREADY_VERSION="${PROJECT_VERSION}")

# dtl 1.20 assigns in a const member that nothing calls, which Clang 19 and GCC 15 reject on sight.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set_source_files_properties(util/diff.cpp PROPERTIES COMPILE_OPTIONS
    "-fdelayed-template-parsing;-Wno-unknown-warning-option;-Wno-delayed-template-parsing-in-cxx20")
elseif(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  set_source_files_properties(util/diff.cpp PROPERTIES COMPILE_OPTIONS -Wno-template-body)
endif()

add_executable(cuready main.cpp)
target_link_libraries(cuready PRIVATE cuready_cli)
set_target_properties(cuready PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
