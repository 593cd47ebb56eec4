find_package(pugixml REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Gui Test)
find_package(ZLIB REQUIRED)
set(CMAKE_AUTOMOC ON)

add_library(test_support STATIC support/checks.cpp support/models.cpp support/registry.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC TESSERA_WITH_CUDA=$<BOOL:${TESSERA_WITH_CUDA}>)
target_link_libraries(test_support PUBLIC tessera_engine Qt6::Test)
add_library(headless_main OBJECT support/headless_main.cpp)
target_link_libraries(headless_main PUBLIC test_support)

# Each folder is one program, test-FOLDER, that holds a suite for each of its files.
function(tessera_test_program folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_executable(test-${folder} ${sources})
    target_link_libraries(test-${folder} PRIVATE test_support ${ARGN})
    tessera_compile_in_groups(test-${folder})
endfunction()

foreach(folder arrays automata base cli conformance distribute editing formats fuzz install language library membranes picture session stencils)
    tessera_test_program(${folder} headless_main)
    add_test(NAME ${folder} COMMAND test-${folder})
endforeach()
add_dependencies(test-arrays tessera-cli)
find_library(MPFR_LIBRARY mpfr REQUIRED)
target_link_libraries(test-language PRIVATE ${MPFR_LIBRARY})
# The same objects must link and run with the stand-ins for CUDA.
add_executable(cli-without-cuda ${PROJECT_SOURCE_DIR}/app/cli/main.cpp)
target_link_libraries(cli-without-cuda PRIVATE tessera_no_cuda tessera_commands)
add_test(NAME without-cuda COMMAND cli-without-cuda run glider --backend cuda)
set_tests_properties(without-cuda PROPERTIES PASS_REGULAR_EXPRESSION "this build has no CUDA")
add_dependencies(test-membranes tessera-cli)
if(TARGET tessera-worker)
    set(worker tessera-worker)
endif()
add_dependencies(test-distribute tessera-cli ${worker})
add_dependencies(test-cli tessera-cli ${worker})
target_link_libraries(test-fuzz PRIVATE ${XXHASH_LIBRARY})
target_link_libraries(test-formats PRIVATE Qt6::Gui ZLIB::ZLIB)
target_compile_definitions(test-cli PRIVATE TESSERA_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cli/cases")
target_link_libraries(test-cli PRIVATE Qt6::Gui ZLIB::ZLIB)
target_compile_definitions(test-base PRIVATE TESSERA_SCRIPTS="${PROJECT_SOURCE_DIR}/scripts")
foreach(program test-arrays test-cli test-formats test-fuzz test-membranes test-stencils)
    target_compile_definitions(${program} PRIVATE
        TESSERA_FIXTURE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
endforeach()
set(TESSERA_SAMPLES ${PROJECT_SOURCE_DIR}/../shared/samples CACHE PATH "Other people's files, for tests to read")
foreach(program test-automata test-membranes test-stencils)
    target_compile_definitions(${program} PRIVATE TESSERA_SAMPLES="${TESSERA_SAMPLES}")
endforeach()
target_link_libraries(test-arrays PRIVATE Qt6::Gui)
target_link_libraries(test-membranes PRIVATE Qt6::Gui)
target_link_libraries(test-stencils PRIVATE pugixml::pugixml Qt6::Gui)
target_link_libraries(test-session PRIVATE Tessera::engine)
target_compile_definitions(test-install PRIVATE
    TESSERA_BUILD_FOLDER="${PROJECT_BINARY_DIR}"
    TESSERA_CMAKE="${CMAKE_COMMAND}"
    TESSERA_CPACK="${CMAKE_CPACK_COMMAND}"
    TESSERA_CXX_FLAGS="${CMAKE_CXX_FLAGS}")

if(TESSERA_DESKTOP)
    tessera_test_program(desktop tessera_desktop)
    add_dependencies(test-desktop tessera ${worker})
    # Always on a screen of its own, so that the user's mouse and keyboard cannot interfere.
    set(on_virtual_screen xvfb-run --auto-servernum "--server-args=-screen 0 2600x1500x24 -nolisten tcp"
        env QT_QPA_PLATFORM=xcb)
    add_test(NAME desktop COMMAND ${on_virtual_screen} $<TARGET_FILE:test-desktop>)
    foreach(scale 1.5 2)
        add_test(NAME desktop-scale-${scale}
            COMMAND ${on_virtual_screen} QT_SCALE_FACTOR=${scale} $<TARGET_FILE:test-desktop> ViewTest)
    endforeach()
    # Servers that start together can pick the same display number.
    set_tests_properties(desktop desktop-scale-1.5 desktop-scale-2 PROPERTIES RESOURCE_LOCK display)
endif()

get_directory_property(all_tests TESTS)
set_tests_properties(${all_tests} PROPERTIES TIMEOUT 900)

# Qt adopts the user's locale, so everything is tested in one that has a decimal comma.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
file(MAKE_DIRECTORY ${locales})
if(NOT EXISTS ${locales}/de_DE.UTF-8/LC_NUMERIC)
    execute_process(COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8 ERROR_QUIET)
endif()
if(EXISTS ${locales}/de_DE.UTF-8/LC_NUMERIC)
    set_tests_properties(${all_tests} PROPERTIES
        ENVIRONMENT "LOCPATH=${locales};LC_ALL=;LANG=C.UTF-8;LC_NUMERIC=de_DE.UTF-8")
endif()

# The longest start first.
set_tests_properties(conformance PROPERTIES COST 1000)
set_tests_properties(automata distribute stencils PROPERTIES COST 100)
if(TESSERA_DESKTOP)
    set_tests_properties(desktop PROPERTIES COST 500)
endif()
