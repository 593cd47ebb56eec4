find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

# The subcommands that tessera-worker shares.
add_library(tessera_run STATIC census.cpp fit.cpp output_options.cpp run.cpp run_output.cpp run_report.cpp
    safety_net.cpp series_file.cpp study_options.cpp sweep.cpp terminal.cpp vtk_series.cpp)
target_link_libraries(tessera_run PUBLIC tessera_options nlohmann_json::nlohmann_json pugixml::pugixml)

add_library(tessera_commands STATIC bench.cpp convert.cpp identify.cpp info.cpp list.cpp)
target_link_libraries(tessera_commands PUBLIC tessera_run)

add_executable(tessera-cli main.cpp)
target_link_libraries(tessera-cli PRIVATE tessera_commands tessera_engine)

tessera_compile_in_groups(tessera_run)
tessera_compile_in_groups(tessera_commands)
