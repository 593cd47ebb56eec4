find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED)
find_package(PNG 1.6.29 REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

# What the build itself needs to generate Life's kernels.
file(GLOB logic_sources CONFIGURE_DEPENDS automata/logic/*.cpp)
list(FILTER logic_sources EXCLUDE REGEX "write_life_header")
foreach(source core/files core/text automata/rules/block_rules automata/rules/rule
        automata/rules/tree_rule)
    list(APPEND logic_sources ${CMAKE_CURRENT_SOURCE_DIR}/${source}.cpp)
endforeach()
add_library(tessera_logic OBJECT ${logic_sources})
target_include_directories(tessera_logic PUBLIC .)
target_link_libraries(tessera_logic PUBLIC fmt::fmt)

file(GLOB sources CONFIGURE_DEPENDS
    core/*.cpp compute/*.cpp automata/*.cpp automata/cpu/*.cpp automata/rules/*.cpp formats/*.cpp
    formats/ready/*.cpp partition/*.cpp)
list(REMOVE_ITEM sources ${logic_sources} ${CMAKE_CURRENT_SOURCE_DIR}/compute/no_gpu.cpp)
add_library(tessera_engine STATIC $<TARGET_OBJECTS:tessera_logic> ${sources})
target_include_directories(tessera_engine PUBLIC .)
target_compile_definitions(tessera_engine PUBLIC
    TESSERA_VERSION="${PROJECT_VERSION}"
    TESSERA_WITH_CUDA=$<BOOL:${TESSERA_WITH_CUDA}>)
target_link_libraries(tessera_engine
    PUBLIC fmt::fmt Threads::Threads
    PRIVATE OpenMP::OpenMP_CXX PNG::PNG pugixml::pugixml ZLIB::ZLIB ${XXHASH_LIBRARY} ${ZSTD_LIBRARY}
        ${GMP_LIBRARY} ${CMAKE_DL_LIBS})

tessera_embed(tessera_engine automata_kernel_texts
    automata/kernels/cpu_pass.cpp
    automata/kernels/cpu_pass.h
    automata/kernels/cpu_patches.cpp
    automata/kernels/cpu_patches.h
    automata/kernels/cpu_word.h
    automata/kernels/cuda_gate.h
    automata/kernels/cuda_pass.cu
    automata/kernels/cuda_pass.h
    automata/kernels/cuda_patches.h)

add_subdirectory(api)
add_subdirectory(arrays)
add_subdirectory(automata/range)
add_subdirectory(backends)
add_subdirectory(editing)
add_subdirectory(fields)
add_subdirectory(membranes)
add_subdirectory(picture)
add_subdirectory(runner)
add_subdirectory(stencils)

file(GLOB maths_kernels CONFIGURE_DEPENDS language/kernels/*.h)
tessera_embed(tessera_engine maths_kernel_texts ${maths_kernels})
file(GLOB stencil_kernels CONFIGURE_DEPENDS stencils/kernels/*.h)
tessera_embed(tessera_engine stencil_kernel_texts ${stencil_kernels})
file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/models/*.stencil)
tessera_embed(tessera_engine model_files ${models})

file(GLOB array_kernels CONFIGURE_DEPENDS arrays/kernels/*)
tessera_embed(tessera_engine array_kernel_texts ${array_kernels})
file(GLOB programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/programs/*.mo)
tessera_embed(tessera_engine program_files ${programs})

file(GLOB systems CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/membranes/*)
tessera_embed(tessera_engine membrane_files ${systems})

file(GLOB patterns CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/patterns/*.rle)
tessera_embed(tessera_engine pattern_files ${patterns})

add_executable(write-life-header automata/logic/write_life_header.cpp)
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
    add_library(life_${name} OBJECT automata/kernels/cpu_pass.cpp automata/kernels/cpu_patches.cpp)
    add_dependencies(life_${name} life_headers)
    target_include_directories(life_${name} PRIVATE . ${headers})
    target_compile_definitions(life_${name} PRIVATE
        TESSERA_PASS_NAME=tesseraLifePass${name} TESSERA_PATCHES_NAME=tesseraLifePatches${name})
    target_compile_options(life_${name} PRIVATE ${flag})
    target_sources(tessera_engine PRIVATE $<TARGET_OBJECTS:life_${name}>)
endfunction()
add_life_kernel(Sse2 -msse2 ${two_input})
add_life_kernel(Avx2 -mavx2 ${two_input})
add_life_kernel(Avx512 -mavx512f ${three_input})

if(TESSERA_WITH_CUDA)
    file(GLOB cuda_sources CONFIGURE_DEPENDS compute/cuda/*.cpp automata/cuda/*.cpp)
    target_sources(tessera_engine PRIVATE ${cuda_sources})
    set_source_files_properties(compute/cuda/device_compiler.cpp PROPERTIES
        COMPILE_DEFINITIONS TESSERA_CUDA_LIBRARY_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
    target_link_libraries(tessera_engine PUBLIC CUDA::cudart_static)
    add_dependencies(tessera_engine life_headers)
    foreach(name grid tree wake)
        tessera_embed_device_code(tessera_engine cuda_${name}_image automata/kernels/cuda_${name}.cu)
    endforeach()
    tessera_embed_device_code(tessera_engine cuda_cells_image fields/kernels/cuda_cells.cu)
    tessera_embed_device_code(tessera_engine cuda_membranes_image membranes/kernels/cuda_membranes.cu)
    tessera_embed_device_code(tessera_engine cuda_life_image automata/kernels/cuda_pass.cu
        INCLUDES ${three_input} DEPENDS ${three_input}/rule.h)
    tessera_embed_device_code(tessera_engine cuda_tiles_image automata/kernels/cuda_tiles.cu
        INCLUDES ${three_input} DEPENDS ${three_input}/rule.h)
else()
    target_sources(tessera_engine PRIVATE compute/no_gpu.cpp)
endif()

tessera_compile_in_groups(tessera_logic)
tessera_compile_in_groups(tessera_engine)
