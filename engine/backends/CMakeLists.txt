file(GLOB_RECURSE backend_sources CONFIGURE_DEPENDS *.cpp)
target_sources(tessera_engine PRIVATE ${backend_sources})
