# Builds and runs the consumer, against an installed oddeven and against its source tree.
# cmake -DSOURCE=oddeven -DSCRATCH=dir -DGENERATOR=name -P check.cmake

function(build source folder target)
  set(binary "${SCRATCH}/${folder}")
  file(MAKE_DIRECTORY "${binary}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -G "${GENERATOR}" ${ARGN} "${source}"
    WORKING_DIRECTORY "${binary}" RESULT_VARIABLE failed)
  if(NOT failed)
    execute_process(COMMAND "${CMAKE_COMMAND}" --build "${binary}" --target ${target}
      RESULT_VARIABLE failed)
  endif()
  if(failed)
    message(FATAL_ERROR "Could not build ${folder}")
  endif()
endfunction()

set(consumer "${CMAKE_CURRENT_LIST_DIR}/consumer")
set(prefix "${SCRATCH}/install prefix")
file(REMOVE_RECURSE "${SCRATCH}")
build("${SOURCE}" library install "-DCMAKE_INSTALL_PREFIX=${prefix}")
build("${consumer}" from-package consumer "-DCMAKE_PREFIX_PATH=${prefix}")
build("${consumer}" from-source consumer "-DODDEVEN_SOURCE_DIR=${SOURCE}")
