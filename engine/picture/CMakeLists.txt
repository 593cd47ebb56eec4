target_sources(tessera_engine PRIVATE
    caption.cpp
    colour_map.cpp
    ffmpeg.cpp
    frame_folder.cpp
    frame_sink.cpp
    framing.cpp
    image.cpp
    painter.cpp
    palette.cpp
    png_file.cpp
    recorder.cpp
    recording.cpp
    shot.cpp
    video_file.cpp)
