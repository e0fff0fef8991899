// Searches one view, or several that stand side by side, ignoring case unless the text has a capital.
#pragma once

#include "views/text/CodeView.h"

class QLabel;
class QLineEdit;

namespace irscope {

class FindBar : public QWidget {
    Q_OBJECT

public:
    explicit FindBar(std::vector<CodeView*> views);

    void open();

    /// Where a line has what the user is looking for.
    std::vector<Span> matchesIn(std::string_view line) const;

Q_SIGNALS:
    /// The last chance to bring hidden matches into the views.
    void aboutToSearch();
    /// The line of each match, whenever they are collected anew.
    void linesFound(const std::vector<int>& lines);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Found {
        int line;
        std::size_t view;
        Span span;
    };

    void dismiss();
    void search();
    void collect();
    void go(int direction);

    std::vector<CodeView*> views_;
    QLineEdit* input_;
    QLabel* count_;
    std::string wanted_;
    std::vector<Found> found_;
    int current_ = -1;
};

} // namespace irscope
