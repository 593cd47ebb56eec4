find_package(CLI11 REQUIRED)

add_library(tessera_options STATIC command_line.cpp)
target_include_directories(tessera_options PUBLIC ..)
target_link_libraries(tessera_options PUBLIC tessera_core PRIVATE CLI11::CLI11)
