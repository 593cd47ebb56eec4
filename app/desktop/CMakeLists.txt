find_package(Qt6 6.4 REQUIRED COMPONENTS OpenGLWidgets Svg Widgets)
set(CMAKE_AUTOMOC ON)

# Everything but main, so that tests drive the real window.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
if(TESSERA_WITH_CUDA)
    list(FILTER sources EXCLUDE REGEX "^(main.cpp|no_cuda/)")
else()
    list(FILTER sources EXCLUDE REGEX "^(main.cpp|cuda/)")
endif()
add_library(tessera_desktop STATIC ${sources})
target_link_libraries(tessera_desktop PUBLIC tessera_options tessera_engine Qt6::OpenGLWidgets Qt6::Svg Qt6::Widgets)

file(GLOB assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/resources/icons/*
    ${PROJECT_SOURCE_DIR}/resources/thumbnails/*
    ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/images/*.png
    ${PROJECT_SOURCE_DIR}/docs/images/*.svg)
qt_add_resources(tessera_desktop assets PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${assets})

add_executable(tessera main.cpp)
target_link_libraries(tessera PRIVATE tessera_desktop)

tessera_compile_in_groups(tessera_desktop)
