#include "core/support/LlvmTools.h"

#include <QStandardPaths>

namespace irscope {

constexpr int kFirstWithSpirvBackEnd = 19;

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

Result<QString> findNewestLlvmTool(const QString& name, int newest, int oldest, const QString& package) {
    for (int version = newest; version >= oldest; --version)
        if (Result<QString> found = findLlvmTool(name, version))
            return found;
    return fail("this needs " + name + ", which is not installed", "Install the package " + package + u'.');
}

int versionOfSpirvBackEnd() {
    for (int version = kNewestThinkableLlvm; version >= kFirstWithSpirvBackEnd; --version)
        if (findLlvmTool("llc", version))
            return version;
    return 0;
}

Result<QString> findSpirvBackEnd() {
    return findNewestLlvmTool("llc", kNewestThinkableLlvm, kFirstWithSpirvBackEnd, "llvm-22");
}

} // namespace irscope
