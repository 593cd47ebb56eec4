#pragma once

#include "device/device.h"
#include "fields/field_picture.h"

#include <span>

namespace tessera {

/// What is done to arrays of cells whatever the model, on the device that has them.
class CellTools {
public:
    /// The device must outlive the tools.
    explicit CellTools(const Device& device);

    Cells read(const CellArray& array) const;
    void write(const CellArray& array, const Cells& cells) const;
    /// On a GPU it is only queued, and either array may be in pinned memory.
    void copy(const CellArray& from, const CellArray& to) const;
    Survey survey(const SurveyCall& call) const;
    /// Sets only the samples' values, and where they are.
    void paint(const CellArray& array, const FieldPicture& picture, Residence residence,
               Samples& samples, std::span<const Stroke> strokes = {}) const;

private:
    /// Room on the GPU for the array's cells, packed together.
    CellArray staged(const CellArray& array) const;
    void draw(std::span<const Stroke> strokes, const FieldPicture& picture,
              std::uint8_t* samples) const;

    const Device& device_;
    /// Only for a GPU.
    std::optional<DeviceModule> module_;
    GpuKernel copy_ = nullptr;
    GpuKernel survey_ = nullptr;
    GpuKernel paint_ = nullptr;
    GpuKernel strokes_ = nullptr;
    mutable DeviceBuffer staging_;
};

/// The range that shows all of some cells.
ValueRange rangeShowing(const Survey& found, ColourMap colours);

} // namespace tessera
