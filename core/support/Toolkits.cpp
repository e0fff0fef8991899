#include "core/support/Toolkits.h"

#include <QDir>
#include <QStandardPaths>

namespace irscope {
namespace {

/// The folder above the bin/ that has the program; empty if it is not on the PATH.
QString prefixOf(const QString& program) {
    const QString path = QFileInfo(QStandardPaths::findExecutable(program)).canonicalFilePath();
    return path.section(u'/', 0, -3);
}

QString firstFolderWith(const QString& file, const QStringList& folders) {
    for (const QString& folder : folders)
        if (!folder.isEmpty() && QFile::exists(folder + u'/' + file))
            return folder;
    return {};
}

/// A variable that names a toolkit leaves no other.
QStringList cudaFolders() {
    if (const QString named = qEnvironmentVariable("CUDA_PATH", qEnvironmentVariable("CUDA_HOME"));
        !named.isEmpty())
        return {named};
    return {prefixOf("ptxas"), "/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"};
}

} // namespace

QString findRocm() {
    const QString named = qEnvironmentVariable("ROCM_PATH");
    return firstFolderWith("include/hip/hip_runtime.h",
                           named.isEmpty() ? QStringList{prefixOf("hipcc"), "/opt/rocm", "/usr"}
                                           : QStringList{named});
}

QString findRocmDeviceLibraries() {
    const QString rocm = findRocm();
    return firstFolderWith("ocml.bc",
                           {qEnvironmentVariable("HIP_DEVICE_LIB_PATH"), rocm + "/amdgcn/bitcode",
                            rocm + "/lib/amdgcn/bitcode", rocm + "/lib/x86_64-linux-gnu/amdgcn/bitcode"});
}

QString findCuda() {
    return firstFolderWith("include/cuda_runtime.h", cudaFolders());
}

QString findLibdevice() {
    const QString file = "nvvm/libdevice/libdevice.10.bc";
    const QString folder = firstFolderWith(file, cudaFolders());
    return folder.isEmpty() ? QString() : folder + u'/' + file;
}

Result<QString> findCudaTool(const QString& name) {
    if (QString found = QStandardPaths::findExecutable(name); !found.isEmpty())
        return found;
    if (const QString folder = firstFolderWith("bin/" + name, cudaFolders()); !folder.isEmpty())
        return folder + "/bin/" + name;
    return fail("this needs NVIDIA's " + name + ", which is not installed",
                "It comes with the CUDA toolkit, and with conda-forge's " +
                    QString(name == "ptxas" ? "cuda-nvcc-tools" : "cuda-nvdisasm") +
                    ". Put it on the PATH, or set CUDA_PATH.");
}

} // namespace irscope
