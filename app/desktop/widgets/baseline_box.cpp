#include "desktop/widgets/baseline_box.h"

#include "desktop/document/document.h"
#include "desktop/widgets/theme.h"

namespace tessera {

BaselineBox::BaselineBox(Document& document) {
    setObjectName("baseline");
    setFocusPolicy(Qt::TabFocus);
    setToolTip("The backend that speed-ups are over");
    for (const Backend backend : kDeviceBackends) {
        addItem("over " + backendTitle(backend), static_cast<int>(backend));
    }
    const auto follow = [this, &document] {
        setCurrentIndex(findData(static_cast<int>(document.baseline())));
    };
    follow();
    connect(&document, &Document::baselineChanged, this, follow);
    connect(this, &QComboBox::activated, &document,
            [&document](int index) { document.setBaseline(kDeviceBackends.at(index)); });
}

} // namespace tessera
