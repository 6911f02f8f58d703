# A user's project. It takes oddeven from ODDEVEN_SOURCE_DIR if that is set, and else as a package.
cmake_minimum_required(VERSION 3.10)
project(consumer LANGUAGES CXX)

if(ODDEVEN_SOURCE_DIR)
  add_subdirectory("${ODDEVEN_SOURCE_DIR}" oddeven)
else()
  find_package(oddeven 1.0 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE oddeven::oddeven)
add_custom_command(TARGET consumer POST_BUILD COMMAND consumer)
