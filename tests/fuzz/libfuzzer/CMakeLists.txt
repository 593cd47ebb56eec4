add_executable(tessera-fuzzer entry.cpp ../readers.cpp)
target_compile_definitions(tessera-fuzzer PRIVATE
    TESSERA_FIXTURE_FOLDER="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_include_directories(tessera-fuzzer PRIVATE ../..)
target_link_libraries(tessera-fuzzer PRIVATE tessera_engine ${XXHASH_LIBRARY})
target_link_options(tessera-fuzzer PRIVATE -fsanitize=fuzzer)
