find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
find_package(PNG 1.6.29 REQUIRED)
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(Cairo REQUIRED IMPORTED_TARGET GLOBAL cairo)
pkg_check_modules(Minimisers REQUIRED IMPORTED_TARGET GLOBAL cminpack nlopt)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

# What the build itself needs to generate Life's kernels.
file(GLOB logic_sources CONFIGURE_DEPENDS kinds/automata/logic/*.cpp)
list(FILTER logic_sources EXCLUDE REGEX "write_life_header")
foreach(source base/files base/text kinds/automata/rules/block_rules kinds/automata/rules/rule
        kinds/automata/rules/tree_rule)
    list(APPEND logic_sources ${CMAKE_CURRENT_SOURCE_DIR}/${source}.cpp)
endforeach()
add_library(tessera_logic OBJECT ${logic_sources})
target_include_directories(tessera_logic PUBLIC .)
target_link_libraries(tessera_logic PUBLIC fmt::fmt)

# Every source in these folders is part of the engine, so a new one needs no line here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^api/|^device/(no_)?cuda/|/kernels/|write_life_header")
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(REMOVE_ITEM sources ${logic_sources})
add_library(tessera_core STATIC $<TARGET_OBJECTS:tessera_logic> ${sources})
target_include_directories(tessera_core PUBLIC . ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(tessera_core PUBLIC TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_core
    PUBLIC fmt::fmt Threads::Threads ${GMP_LIBRARY}
    PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX OpenSSL::Crypto PkgConfig::Cairo
        PkgConfig::Minimisers PNG::PNG pugixml::pugixml spdlog::spdlog ZLIB::ZLIB ${XXHASH_LIBRARY} ${ZSTD_LIBRARY} ${CMAKE_DL_LIBS})

# CUDA is chosen by linking one of two folders. Nothing else knows which.
file(GLOB stand_ins CONFIGURE_DEPENDS device/no_cuda/*.cpp)
add_library(tessera_no_cuda OBJECT ${stand_ins})
target_include_directories(tessera_no_cuda PRIVATE .)
set(gpu_side tessera_no_cuda)
if(TESSERA_WITH_CUDA)
    file(GLOB cuda_sources CONFIGURE_DEPENDS device/cuda/*.cpp)
    add_library(tessera_cuda OBJECT ${cuda_sources})
    target_include_directories(tessera_cuda PRIVATE .)
    target_compile_definitions(tessera_cuda PRIVATE
        TESSERA_CUDA_LIBRARY_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
    target_link_libraries(tessera_cuda PUBLIC CUDA::cudart_static PRIVATE fmt::fmt)
    tessera_compile_in_groups(tessera_cuda)
    set(gpu_side tessera_cuda)
endif()
set_target_properties(${gpu_side} PROPERTIES CXX_VISIBILITY_PRESET hidden)
add_library(tessera_engine INTERFACE)
target_link_libraries(tessera_engine INTERFACE $<TARGET_OBJECTS:${gpu_side}> tessera_core ${gpu_side})

function(embed_all name)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    tessera_embed(tessera_core ${name} ${files})
endfunction()
set(resources ${PROJECT_SOURCE_DIR}/resources)
set(automata kinds/automata/kernels)
embed_all(automata_kernel_texts ${automata}/cpu_* ${automata}/cuda_gate.h ${automata}/cuda_pass.*
    ${automata}/cuda_patches.h ${automata}/cuda_sparse.* ${automata}/cuda_tiles.cu)
embed_all(maths_kernel_texts language/kernels/*)
embed_all(stencil_kernel_texts kinds/stencils/kernels/*)
embed_all(array_kernel_texts kinds/arrays/kernels/*)
embed_all(model_files ${resources}/models/*.stencil)
embed_all(benchmark_files ${resources}/benchmarks/*)
embed_all(program_files ${resources}/programs/*.mo)
embed_all(membrane_files ${resources}/membranes/*)
embed_all(pattern_files ${resources}/patterns/*.rle)

# These hold the CPU's kernels for membranes, whose loops only -O3 turns into vector code.
set(with_kernels families/cell_sat families/tissue_sat families/factorization
    families/staged_simulation generic/column_table generic/action_list view)
list(TRANSFORM with_kernels REPLACE ".+" "kinds/membranes/\\0.cpp")
set_source_files_properties(${with_kernels} PROPERTIES COMPILE_OPTIONS -O3)

add_executable(write-life-header kinds/automata/logic/write_life_header.cpp)
target_link_libraries(write-life-header PRIVATE tessera_logic)
set_target_properties(write-life-header PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)

set(two_input ${PROJECT_BINARY_DIR}/generated/life/two_input)
set(three_input ${PROJECT_BINARY_DIR}/generated/life/three_input)
file(MAKE_DIRECTORY ${two_input} ${three_input})
# Unchanged headers keep their dates, so the kernels are not compiled again.
add_custom_command(OUTPUT ${two_input}/rule.h ${three_input}/rule.h
    COMMAND write-life-header ${two_input}/new.h ${three_input}/new.h
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${two_input}/new.h ${two_input}/rule.h
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${three_input}/new.h ${three_input}/rule.h
    DEPENDS write-life-header
    VERBATIM)
add_custom_target(life_headers DEPENDS ${two_input}/rule.h ${three_input}/rule.h)

function(add_life_kernel name flag headers)
    add_library(life_${name} OBJECT ${automata}/cpu_pass.cpp ${automata}/cpu_patches.cpp
        ${automata}/cpu_rows.cpp ${automata}/cpu_soups.cpp)
    add_dependencies(life_${name} life_headers)
    target_include_directories(life_${name} PRIVATE . ${headers})
    target_compile_definitions(life_${name} PRIVATE
        TESSERA_PASS_NAME=tesseraLifePass${name} TESSERA_PATCHES_NAME=tesseraLifePatches${name}
        TESSERA_ROWS_NAME=tesseraLifeRows${name} TESSERA_SOUPS_NAME=tesseraLifeSoups${name})
    target_compile_options(life_${name} PRIVATE ${flag})
    target_sources(tessera_core PRIVATE $<TARGET_OBJECTS:life_${name}>)
endfunction()
add_life_kernel(Sse2 -msse2 ${two_input})
add_life_kernel(Avx2 -mavx2 ${two_input})
add_life_kernel(Avx512 -mavx512f ${three_input})

foreach(instruction_set sse2 avx2 avx512bw)
    add_library(range_${instruction_set} OBJECT kinds/automata/range/kernels/host_rows.cpp)
    target_include_directories(range_${instruction_set} PRIVATE .)
    target_compile_options(range_${instruction_set} PRIVATE -m${instruction_set})
    target_sources(tessera_core PRIVATE $<TARGET_OBJECTS:range_${instruction_set}>)
endforeach()

if(TESSERA_WITH_CUDA)
    # A library of their own, so that the rest need not wait for them to be compiled.
    add_library(tessera_images STATIC)
    target_include_directories(tessera_images PRIVATE .)
    add_dependencies(tessera_images life_headers)
    foreach(source ${automata}/cuda_atlas ${automata}/cuda_grid ${automata}/cuda_pass ${automata}/cuda_sparse
            ${automata}/cuda_tiles ${automata}/cuda_tree ${automata}/cuda_wake kinds/automata/range/kernels/device_taps
            kinds/automata/range/kernels/device_square fields/kernels/cuda_cells device/kernels/cuda_peak
            kinds/membranes/kernels/cuda_membranes)
        tessera_compile_device_code(images ${source}.cu ${three_input})
    endforeach()
    tessera_embed(tessera_images device_images ${images})
    target_link_libraries(tessera_cuda PUBLIC tessera_images)
    target_include_directories(tessera_cuda PRIVATE ${PROJECT_BINARY_DIR}/generated)
endif()

tessera_compile_in_groups(tessera_logic)
tessera_compile_in_groups(tessera_core)

add_subdirectory(api)
