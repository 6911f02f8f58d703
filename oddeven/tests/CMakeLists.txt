find_package(GTest REQUIRED)

# The cases are defined in support/cases.hpp. The few cover every kind of item between them.
set(emulated_cases Int32 FloatPairsDescending Int64PairsDescending Int8BlobPairs StructPairs
  Half Bfloat16Indexed)
set(gpu_cases Int32 StructPairs)
if(ODDEVEN_TEST_ALL_TYPES)
  set(emulated_cases
    Int32 Uint32Descending Int64 Uint64 Float DoubleDescending Int32Pairs Uint32WidePairs
    FloatPairsDescending Int64PairsDescending DoublePairs Int8BlobPairs Int16Descending
    Uint8PairsDescending Half HalfPairsDescending Bfloat16Descending Bfloat16Pairs Int8Indexed
    Bfloat16Indexed FloatIndexedDescending DoubleIndexed Comparator StructPairs)
  set(gpu_cases ${emulated_cases})
endif()

if(ODDEVEN_BUILD_TESTS)
  add_subdirectory(cpu)
  add_test(NAME oddeven.package COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}"
    "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/package" "-DGENERATOR=${CMAKE_GENERATOR}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/package/check.cmake")
endif()
if(ODDEVEN_BUILD_GPU_TESTS)
  add_subdirectory(gpu)
endif()
