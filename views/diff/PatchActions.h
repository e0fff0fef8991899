// Copying a diff as a patch, and saving it as one.
#pragma once

#include "core/diff/Comparison.h"
#include "views/session/LatestJob.h"

#include <QWidget>

namespace irscope {

class PatchActions {
public:
    /// Runs on another thread.
    using Source = std::function<Result<std::vector<Section>>(const std::stop_token&)>;

    /// Adds the actions to the widget, which must outlive this.
    explicit PatchActions(QWidget* owner);

    void setSource(Source source) { source_ = std::move(source); }

private:
    void withPatch(const std::function<Result<>(const std::string&)>& use);

    QWidget* owner_;
    Source source_;
    LatestJob writing_;
};

} // namespace irscope
