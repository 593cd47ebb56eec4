file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(tessera_engine PRIVATE ${sources})
