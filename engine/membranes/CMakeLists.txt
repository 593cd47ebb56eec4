file(GLOB sources CONFIGURE_DEPENDS *.cpp families/*.cpp generic/*.cpp plingua/*.cpp)
if(NOT TESSERA_WITH_CUDA)
    list(FILTER sources EXCLUDE REGEX "cuda_launcher")
endif()
target_sources(tessera_engine PRIVATE ${sources})

# These hold the CPU's kernels, whose loops only -O3 turns into vector code.
file(GLOB with_kernels families/*_sat.cpp)
set_source_files_properties(${with_kernels} families/factorization.cpp families/staged_simulation.cpp
    generic/column_table.cpp generic/pass.cpp view.cpp
    TARGET_DIRECTORY tessera_engine PROPERTIES COMPILE_OPTIONS -O3)
