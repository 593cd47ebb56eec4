#include "device/blas.h"
#include "base/errors.h"
#include "device/shared_library.h"

#include <fmt/format.h>

#include <mutex>

namespace tessera {
namespace {

class OpenBlas {
public:
    static const OpenBlas& instance() try {
        static const OpenBlas kInstance;
        return kInstance;
    } catch (const UnavailableError& error) {
        throw UnavailableError(
            fmt::format("A * B needs OpenBLAS: install libopenblas0-pthread ({})", error.what()));
    }

    void multiply(const Product& product, int threads) const {
        constexpr int kRowMajor = 101;
        constexpr int kAsItIs = 111;
        const auto inner = static_cast<int>(product.inner);
        const auto columns = static_cast<int>(product.columns);
        // The count of threads belongs to the whole process.
        const std::scoped_lock lock(mutex_);
        setThreads_(threads);
        dgemm_(kRowMajor, kAsItIs, kAsItIs, static_cast<int>(product.rows), columns, inner, 1,
               product.a, inner, product.b, columns, 0, product.c, columns);
    }

private:
    using Dgemm = void(int, int, int, int, int, int, double, const double*, int, const double*, int,
                       double, double*, int);

    SharedLibrary library_{"libopenblas.so.0"};
    void (*setThreads_)(int) = library_.function<void(int)>("openblas_set_num_threads");
    Dgemm* dgemm_ = library_.function<Dgemm>("cblas_dgemm");
    mutable std::mutex mutex_;
};

} // namespace

void multiplyOnHost(const Product& product, int threads) {
    OpenBlas::instance().multiply(product, threads);
}

void loadHostBlas() {
    OpenBlas::instance();
}

} // namespace tessera
