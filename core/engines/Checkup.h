// What is installed, what that allows, and what to install.
#pragma once

#include <QStringList>

namespace irscope {

struct Finding {
    QString name;
    bool available = false;
    QString versions;
    QString allows;
    QStringList targets;
    QString problem;
    QString remedy;
};

/// Starts each worker once.
std::vector<Finding> checkInstallation();

} // namespace irscope
