# Device code is compiled to fat binaries and embedded; all host code goes through the C++ compiler.
# So the build needs no CUDA language support from CMake, and no program needs the driver to start.
set(TESSERA_WITH_CUDA OFF)
# If a project asks for 3.25, Debian 12's CMake marks nvToolsExt as deprecated, and fails on toolkits
# that no longer have it.
set(required_cmake ${CMAKE_MINIMUM_REQUIRED_VERSION})
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
if(TESSERA_CUDA STREQUAL "AUTO")
    find_package(CUDAToolkit 12.8 QUIET)
elseif(TESSERA_CUDA)
    find_package(CUDAToolkit 12.8 REQUIRED)
endif()
set(CMAKE_MINIMUM_REQUIRED_VERSION ${required_cmake})
if(TESSERA_CUDA AND CUDAToolkit_FOUND)
    set(TESSERA_WITH_CUDA ON)
    message(NOTICE "Building with CUDA ${CUDAToolkit_VERSION}")
elseif(NOT TESSERA_CUDA)
    message(NOTICE "Building without CUDA, as TESSERA_CUDA is off")
else()
    message(NOTICE "Building without CUDA: no toolkit of 12.8 or later was found. "
        "Install one, or set CUDAToolkit_ROOT to its folder.")
endif()

# Machine code is made for each of `machine_code`. The driver compiles the PTX of `oldest_gpu` for
# any later GPU, so a build on a machine with no GPU still runs on one.
set(machine_code ${TESSERA_CUDA_ARCHITECTURES})
list(GET TESSERA_CUDA_ARCHITECTURES 0 oldest_gpu)
if(TESSERA_WITH_CUDA AND TESSERA_THIS_GPU_ONLY)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
        OUTPUT_VARIABLE present ERROR_QUIET)
    execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known)
    string(REPLACE "." "" present "${present}")
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    set(machine_code "")
    foreach(architecture IN LISTS known)
        if("\n${present}" MATCHES "\n${architecture}\n")
            list(APPEND machine_code ${architecture})
        endif()
    endforeach()
    if(machine_code)
        list(SORT machine_code COMPARE NATURAL)
        list(GET machine_code 0 oldest_gpu)
    endif()
endif()

# Compiles a fat binary, and adds its path to a list. `rule_folder` holds Life's generated rule.h.
function(tessera_compile_device_code list source rule_folder)
    set(options -fatbin -std=c++20 --expt-relaxed-constexpr --fmad=false)
    if(TESSERA_WARNINGS_AS_ERRORS)
        list(APPEND options -Werror all-warnings)
    endif()
    foreach(architecture IN LISTS machine_code)
        list(APPEND options -gencode arch=compute_${architecture},code=sm_${architecture})
    endforeach()
    list(APPEND options -gencode arch=compute_${oldest_gpu},code=compute_${oldest_gpu})
    list(APPEND options -I${rule_folder} -I${PROJECT_SOURCE_DIR}/engine)

    cmake_path(GET source STEM name)
    cmake_path(ABSOLUTE_PATH source)
    set(image ${CMAKE_CURRENT_BINARY_DIR}/${name}.fatbin)
    add_custom_command(OUTPUT ${image}
        COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${options} -MD -MF ${image}.d -o ${image} ${source}
        DEPENDS ${source} ${rule_folder}/rule.h
        DEPFILE ${image}.d
        VERBATIM)
    set(${list} ${${list}} ${image} PARENT_SCOPE)
endfunction()
