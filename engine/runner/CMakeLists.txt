target_sources(tessera_engine PRIVATE
    autosave.cpp
    backends.cpp
    benchmark.cpp
    benchmark_report.cpp
    field_scenario.cpp
    frame_feed.cpp
    flat_picture.cpp
    history.cpp
    light_cone.cpp
    pacer.cpp
    runner.cpp
    scaling.cpp
    scenario.cpp
    session.cpp
    snapshot.cpp
    timeline.cpp)
