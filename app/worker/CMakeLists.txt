add_executable(tessera-worker main.cpp mpi_team.cpp team_host.cpp)
target_link_libraries(tessera-worker PRIVATE tessera_run tessera_engine MPI::MPI_CXX)
