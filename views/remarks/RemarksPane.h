// The compiler's warnings and remarks over the whole run, each with its source line and its step.
#pragma once

#include "core/remarks/Remarks.h"
#include "views/session/Pane.h"

class QComboBox;
class QLineEdit;

namespace irscope {

class Table;

class RemarksPane : public Pane {
    Q_OBJECT

public:
    explicit RemarksPane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    struct Content {
        std::vector<Remark> remarks;
        QHash<QString, std::string> files; ///< the sources that they name
    };

    static Result<Content> load(const Trace& trace, const std::stop_token& stop);
    RemarkFilter filter() const;
    void list();
    void goTo(const Remark& remark);

    QComboBox* kinds_;
    QLineEdit* pass_;
    QAction* ownOnly_ = nullptr;
    Table* table_;
    Content content_;
    std::optional<Result<>> loaded_; ///< nothing while the remarks are being read
    std::vector<const Remark*> listed_;
    std::optional<RemarkFilter> applied_;
    std::optional<bool> loadedInFull_;
    LatestJob loading_{LatestJob::Pace::Long};
};

} // namespace irscope
