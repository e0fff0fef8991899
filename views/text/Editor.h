// Code that the user can change.
#pragma once

#include "views/text/CodeView.h"

namespace irscope {

class Editor : public CodeView {
    Q_OBJECT

public:
    explicit Editor(const QString& name);

    /// The text exactly as it is, unmodified. If it is there already, the caret and the undo history stay.
    void load(std::string_view text, const Dialect& dialect);

    /// A sign beside a line, which says what its shade says. It moves with the line too.
    enum class Sign : std::uint8_t { Passed, Failed, Unknown };
    void sign(int line, Sign sign);

    void clearFindings();

Q_SIGNALS:
    /// Ctrl+S, while the editor has the focus.
    void saveRequested();

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void applyTheme();
};

} // namespace irscope
