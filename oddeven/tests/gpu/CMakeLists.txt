set(CMAKE_CUDA_STANDARD 14)

set(warnings -Xcompiler=-Wall,-Wextra,-Werror --Werror=cross-execution-space-call)
if(MSVC)
  set(warnings -Xcompiler=/W3,/WX)
endif()

add_library(oddeven_gpu_main STATIC main.cu)
target_include_directories(oddeven_gpu_main PUBLIC ..)
target_compile_options(oddeven_gpu_main PUBLIC ${warnings})
target_link_libraries(oddeven_gpu_main PUBLIC oddeven::oddeven GTest::GTest)

function(oddeven_gpu_test name)
  add_executable(oddeven_${name} ${ARGN})
  target_link_libraries(oddeven_${name} PRIVATE oddeven_gpu_main)
  add_test(NAME oddeven.${name} COMMAND oddeven_${name})
  set_tests_properties(oddeven.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
endfunction()

foreach(case IN LISTS gpu_cases)
  oddeven_gpu_test(gpu_${case} sort_test.cu)
  target_compile_definitions(oddeven_gpu_${case} PRIVATE ODDEVEN_CASE=${case})
endforeach()
oddeven_gpu_test(gpu_runtime runtime_test.cu transposition_test.cu)

add_executable(oddeven_argsort_rows "${PROJECT_SOURCE_DIR}/examples/argsort_rows.cu")
target_compile_options(oddeven_argsort_rows PRIVATE ${warnings})
target_link_libraries(oddeven_argsort_rows PRIVATE oddeven::oddeven)
