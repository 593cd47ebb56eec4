target_sources(tessera_engine PRIVATE edit.cpp field_edit.cpp flood_fill.cpp shapes.cpp transform.cpp)
