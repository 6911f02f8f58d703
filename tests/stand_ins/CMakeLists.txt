# What the end-to-end tests put in place of a driver and a GPU.

add_library(stand_in_libcuda SHARED libcuda.c)
set_target_properties(stand_in_libcuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
# Programs without a sanitizer's run-time load it too.
set_source_files_properties(libcuda.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

add_executable(stand_in_proof cpu_as_gpu.cpp ${PROJECT_SOURCE_DIR}/payload/proof/main.cpp)
target_include_directories(stand_in_proof PRIVATE ${PROJECT_SOURCE_DIR}/payload)
target_compile_options(stand_in_proof PRIVATE -O2)
set_target_properties(stand_in_proof PROPERTIES CXX_STANDARD 14 UNITY_BUILD OFF)

foreach(target stand_in_libcuda stand_in_proof)
  target_link_libraries(${target} PRIVATE cuready_options)
endforeach()
add_dependencies(test_end_to_end stand_in_libcuda stand_in_proof)
