// The list of breakpoints, and that of bookmarks with their notes.
#pragma once

#include "views/session/Pane.h"

class QComboBox;
class QLineEdit;
class QListWidget;

namespace irscope {

class MarksPane : public Pane {
    Q_OBJECT

public:
    explicit MarksPane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;

private:
    void add();
    void removeCurrent();

    /// Nothing for a row that is a breakpoint.
    std::optional<int> currentBookmark() const;

    QComboBox* kind_;
    QLineEdit* argument_;
    QListWidget* list_;
    bool isListed_ = false;
};

} // namespace irscope
