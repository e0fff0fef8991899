// A dialog that takes a few settings, and then does long work that it reports on and that can be stopped.
#pragma once

#include "views/session/Session.h"

#include <QDialog>

class QFormLayout;
class QLabel;
class QProgressBar;
class QVBoxLayout;

namespace irscope {

class Notice;

/// It deletes itself when it is closed, which abandons the work.
class WorkDialog : public QDialog {
    Q_OBJECT

public:
    WorkDialog(QWidget* parent, const QString& title, const QString& introduction, const QString& verb);

protected:
    bool event(QEvent* event) override;

    virtual void start() = 0;
    virtual void stop() = 0;

    QFormLayout& form() const { return *form_; }
    Notice& notice() const { return *notice_; }

    /// Between the settings and the progress.
    void addView(QWidget* view);

    void setBusy(bool busy);

    /// For the work's thread.
    std::function<void(const QString&)> activityReporter(const std::stop_token& abandoned);

    LatestJob work_{LatestJob::Pace::Long};

private:
    QVBoxLayout* column_;
    QWidget* settings_;
    QFormLayout* form_;
    QLabel* activity_;
    QProgressBar* progress_;
    Notice* notice_;
    QPushButton* start_;
    QPushButton* stop_;
};

} // namespace irscope
