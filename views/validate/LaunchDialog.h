// Sets the launch of one kernel, which the trace then keeps.
#pragma once

#include "core/validate/Launch.h"

#include <QDialog>

class QLineEdit;
class QPlainTextEdit;
class QSpinBox;

namespace irscope {

class Notice;

/// It deletes itself when it is closed.
class LaunchDialog : public QDialog {
    Q_OBJECT

public:
    /// `last` is the launch of the kernel's last validation, if it has had one.
    LaunchDialog(QWidget* parent, Trace trace, const QString& kernel, const QString& shortName,
                 const std::optional<validate::Launch>& last);

    void accept() override;

private:
    void present(const validate::Launch& launch);
    Result<validate::Launch> launch() const;
    void load();
    void save();

    Trace trace_;
    QString kernel_;
    validate::Launch presented_; ///< for what the fields do not show
    QLineEdit* groups_;
    QLineEdit* groupSize_;
    QSpinBox* seed_;
    QSpinBox* seeds_;
    QPlainTextEdit* arguments_;
    Notice* notice_;
};

} // namespace irscope
