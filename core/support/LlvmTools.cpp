#include "core/support/LlvmTools.h"

#include <QCoreApplication>
#include <QStandardPaths>

namespace irscope {

QMap<int, QString> llvmToolFolders() {
    QMap<int, QString> folders;
    for (const QString& entry : QString(IRSCOPE_LLVM_TOOL_FOLDERS).split(u':', Qt::SkipEmptyParts))
        folders.insert(entry.section(u'=', 0, 0).toInt(), entry.section(u'=', 1));
    return folders;
}

Result<QString> findLlvmTool(const QString& name, int llvm) {
    const QString versioned = QString("%1-%2").arg(name).arg(llvm);
    if (QString found = QStandardPaths::findExecutable(versioned); !found.isEmpty())
        return found;
    if (const QString folder = llvmToolFolders().value(llvm); !folder.isEmpty())
        if (QString found = QStandardPaths::findExecutable(name, {folder}); !found.isEmpty())
            return found;
    return fail(versioned + " is not installed",
                QString("Install the package llvm-%1%2.").arg(llvm).arg(name == "FileCheck" ? "-tools" : ""));
}

QString optProgramName(int llvm) {
    return "irscope-opt-" + (llvm == 0 ? "intel" : QString::number(llvm));
}

Result<QString> findOptProgram(int llvm) {
    QString found =
        QStandardPaths::findExecutable(optProgramName(llvm), {QCoreApplication::applicationDirPath()});
    if (found.isEmpty())
        return fail(optProgramName(llvm) + " is not installed",
                    "`irscope doctor` says what its engine needs.");
    return found;
}

} // namespace irscope
