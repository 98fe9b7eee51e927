# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(tool_example_c C)

find_package(rocprofiler-sdk REQUIRED)
find_package(Threads REQUIRED)

add_library(tool_example_c MODULE tool_example.c)
target_link_libraries(tool_example_c PRIVATE rocprofiler-sdk::rocprofiler-sdk Threads::Threads)
