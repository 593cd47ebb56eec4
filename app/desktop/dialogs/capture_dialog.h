#pragma once

#include "desktop/dialogs/capture_form.h"
#include "desktop/dialogs/capture_plan.h"

class QCheckBox;

namespace tessera {

/// Asks what to record, export or save as one image, and where; then does it.
class CaptureDialog final : public CaptureForm {
    Q_OBJECT

public:
    enum class Purpose {
        /// Frames are taken as the simulation goes on.
        Recording,
        /// A stretch of the timeline is rendered now.
        Stretch,
        Image
    };

    CaptureDialog(const Workbench& bench, Purpose purpose);

    /// Nothing while the form's size is wrong.
    std::optional<CapturePlan> plan() const;

signals:
    void planChanged();
    /// A recording has begun that takes its frames as the simulation goes on.
    void started(const tessera::CapturePlan& plan);

private:
    enum class Length { Open, Generations, Period };

    void addAreas();
    void addPace();
    Length length() const;
    CapturePlan checkedPlan() const;
    bool isSizeAutomatic() const;
    /// The first and last generation of a stretch.
    Storyboard::Stretch stretch() const;
    void advise();
    void apply() override;
    void recordOnePeriod(const Recording& recording);

    Workbench bench_;
    Purpose purpose_;
    QComboBox* area_;
    QComboBox* size_ = nullptr;
    QCheckBox* caption_;
    // These are null for an image.
    QSpinBox* every_ = nullptr;
    QSpinBox* hold_ = nullptr;
    QSpinBox* rate_ = nullptr;
    QComboBox* length_ = nullptr;
    QLineEdit* from_ = nullptr;
    QLineEdit* to_ = nullptr;
};

} // namespace tessera
