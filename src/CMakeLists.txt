cuready_module(util)
cuready_module(model USES util)
cuready_module(host USES model)
cuready_module(compat USES model)
cuready_module(probe USES host compat)
cuready_module(apply USES host compat)
cuready_module(doctor USES compat)
cuready_module(explain USES compat)
cuready_module(inspect USES compat)
cuready_module(port USES compat)
cuready_module(scaffold USES compat)
cuready_module(measure USES compat)
cuready_module(workflow USES probe apply doctor explain inspect port scaffold measure)
cuready_module(report USES doctor explain inspect port scaffold measure)
cuready_module(cli USES workflow report)

# These spend their time waiting for other programs, and -O1 compiles in two thirds of the time.
foreach(module compat probe apply doctor measure workflow report cli)
  target_compile_options(cuready_${module} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# Every command has files in these, so a change to one would recompile many.
if(CUREADY_QUICK_EDITS)
  set_target_properties(cuready_workflow cuready_report cuready_cli PROPERTIES UNITY_BUILD OFF)
endif()

cuready_embed(cuready_util data payload oddeven/include)
target_sources(cuready_host PRIVATE ${PROJECT_SOURCE_DIR}/payload/driver_query.c)
target_compile_definitions(cuready_host PRIVATE CUREADY_DRIVER_QUERY_NO_MAIN)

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
