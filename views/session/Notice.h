// A strip in a pane that says why there is nothing to see, or what went wrong, and offers a way on.
#pragma once

#include "core/support/Result.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;

namespace irscope {

class Notice : public QFrame {
    Q_OBJECT

public:
    Notice();

    /// Each replaces the last text and its buttons. An empty text hides the strip.
    void inform(const QString& text) { present(text, /*alarming=*/false); }
    void warn(const QString& text) { present(text, /*alarming=*/true); }
    void warn(const Error& error) { warn(toSentences(error)); }
    void clear() { inform({}); }

    void addButton(const QString& text, const std::function<void()>& action);
    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void present(const QString& text, bool alarming);

    QLabel* label_;
    QHBoxLayout* buttons_;
    QHBoxLayout* layout_;
    bool alarming_ = false;
};

} // namespace irscope
