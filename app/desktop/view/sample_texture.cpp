#include "desktop/view/sample_texture.h"

#include "base/errors.h"
#include "base/log.h"

#include <QOpenGLPixelTransferOptions>

namespace tessera {

bool SampleTexture::load(const Samples& samples) {
    const Size size = samples.size();
    if (!texture_ || Size{texture_->width(), texture_->height()} != size) {
        interop_.reset();
        texture_ = std::make_unique<QOpenGLTexture>(QOpenGLTexture::Target2D);
        texture_->setFormat(QOpenGLTexture::R8_UNorm);
        texture_->setSize(static_cast<int>(size.width), static_cast<int>(size.height));
        texture_->setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
        texture_->allocateStorage(QOpenGLTexture::Red, QOpenGLTexture::UInt8);
    }
    if (!samples.onDevice) {
        QOpenGLPixelTransferOptions tightlyPacked;
        tightlyPacked.setAlignment(1);
        texture_->setData(QOpenGLTexture::Red, QOpenGLTexture::UInt8, samples.host.data(),
                          &tightlyPacked);
        return true;
    }
    try {
        if (!interop_) {
            interop_ = shareWithCuda(texture_->textureId());
        }
        interop_->copy(samples);
        return true;
    } catch (const Error& error) {
        interop_.reset();
        logProblem(std::string("pictures go through the host from now on: ") + error.what());
        interopProblem_ = error.what();
        return false;
    }
}

} // namespace tessera
