// libFuzzer's way into the reader that $TESSERA_FUZZ names. See scripts/fuzz.

#include "../readers.h"
#include "base/files.h"
#include "language/source_text.h"

namespace tessera::test {
namespace {

const Reader& fuzzedReader() {
    static const Reader kReader =
        itemNamed("reader", environmentValue("TESSERA_FUZZ").value_or(""), readers());
    return kReader;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)

/// The last argument is the corpus's folder, which gets the samples.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const std::filesystem::path corpus = (*arguments)[*count - 1];
    int number = 0;
    for (const std::string& sample : fuzzedReader().samples()) {
        if (std::filesystem::is_directory(corpus)) {
            writeFile(corpus / ("sample-" + std::to_string(++number)), sample);
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    try {
        fuzzedReader().read({bytes, size});
    } catch (const InputError&) {
        // A refusal is a right answer.
    }
    return 0;
}

// NOLINTEND(readability-identifier-naming)

} // namespace tessera::test
