// Puts each source line's instructions, spills and peak pressure beside it, for the current kernel.
#pragma once

#include "core/source/LineCosts.h"
#include "views/session/LatestJob.h"

#include <QSet>

namespace irscope {

class CodeView;

class CostMargin {
public:
    /// `onLoaded` is called when there is something new to show.
    explicit CostMargin(std::function<void()> onLoaded) : onLoaded_(std::move(onLoaded)) {}

    /// It does nothing if it has been asked for that kernel already. Of `kernels`, the first with a listing
    /// counts.
    void load(const std::shared_ptr<const SourceMap>& map, const QStringList& kernels);
    void clear();

    /// With no costs, or an empty file name, the view gets its plain numbers back.
    void showIn(CodeView& view, const QString& file);

    /// Whose costs they are, or why there are none; empty while there is nothing to say.
    const QString& kernel() const { return kernel_; }
    const std::optional<Error>& failure() const { return failure_; }

private:
    std::function<void()> onLoaded_;
    QStringList requested_;
    QString kernel_;
    std::shared_ptr<const LineCosts> costs_;
    std::optional<Error> failure_;
    QSet<const CodeView*> labelled_;
    LatestJob loading_{LatestJob::Pace::Later};
};

} // namespace irscope
