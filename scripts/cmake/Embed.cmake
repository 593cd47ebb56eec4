# tessera_embed(TARGET NAME FILE...) compiles files into a target. For the NAME kernel_texts, the
# header "embedded/kernel_texts.h" declares `EmbeddedFiles kernelTexts()`.
function(tessera_embed target name)
    string(REPLACE "_" ";" words ${name})
    list(POP_FRONT words function)
    foreach(word IN LISTS words)
        string(SUBSTRING ${word} 0 1 initial)
        string(SUBSTRING ${word} 1 -1 rest)
        string(TOUPPER ${initial} initial)
        string(APPEND function ${initial}${rest})
    endforeach()

    # The assembler reads the bytes itself, which is instant even for a large file.
    set(paths)
    set(blobs)
    set(entries)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE path)
        cmake_path(GET path FILENAME filename)
        string(MAKE_C_IDENTIFIER "tessera_${name}_${filename}" symbol)
        list(APPEND paths ${path})
        string(APPEND blobs
            "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n${symbol}_end: .popsection)\");\n"
            "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
        string(APPEND entries "        {\"${filename}\", {${symbol}, ${symbol}_end}},\n")
    endforeach()

    set(stem ${PROJECT_BINARY_DIR}/generated/embedded/${name})
    file(CONFIGURE OUTPUT ${stem}.h @ONLY CONTENT [[
#pragma once
#include "base/embedded_file.h"
namespace tessera {
EmbeddedFiles @function@();
}
]])
    file(CONFIGURE OUTPUT ${stem}.cpp @ONLY CONTENT [[
#include "@name@.h"
@blobs@
tessera::EmbeddedFiles tessera::@function@() {
    static const EmbeddedFile kFiles[] = {
@entries@    };
    return kFiles;
}
]])
    target_sources(${target} PRIVATE ${stem}.cpp)
    target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
    set_source_files_properties(${stem}.cpp PROPERTIES OBJECT_DEPENDS "${paths}")
endfunction()
