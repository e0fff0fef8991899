#include "core/replay/Consent.h"

#include <QDir>
#include <QMessageAuthenticationCode>
#include <QRandomGenerator>
#include <QStandardPaths>

#include <array>

namespace irscope {
namespace {

QByteArray userKey() {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/irscope");
    QFile file(folder.filePath("signing-key"));
    if (folder.mkpath(".") &&
        file.open(QFile::WriteOnly | QFile::NewOnly, QFile::ReadOwner | QFile::WriteOwner)) {
        std::array<quint32, 8> words{};
        QRandomGenerator::system()->generate(words.begin(), words.end());
        file.write(reinterpret_cast<const char*>(words.data()), sizeof words);
        file.close();
    }
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

QString signatureOf(const Job& job) {
    const QByteArray key = job.options.needsConsent() && !job.isImport() ? userKey() : QByteArray();
    if (key.isEmpty())
        return {};
    return QMessageAuthenticationCode::hash(toJson(job).toUtf8() +
                                                QByteArray::fromStdString(hashOf(job.input.bytes)),
                                            key, QCryptographicHash::Sha256)
        .toHex();
}

bool mayReplayUnasked(const Trace& trace) {
    const QString& signature = trace.run().signature;
    return !trace.job().options.needsConsent() ||
           (!signature.isEmpty() && signature == signatureOf(trace.job()));
}

QString describeRiskyOptions(const JobOptions& options) {
    QStringList parts;
    if (!options.compilerOptions.isEmpty())
        parts << "the options " + options.compilerOptions;
    if (!options.environment.empty())
        parts << "the variables " + options.environment.join(u' ');
    if (!options.ocloc.isEmpty())
        parts << "the program " + options.ocloc;
    if (!options.plugins.empty())
        parts << "the plugins " + options.plugins.join(u' ');
    return parts.join(" and ");
}

QString describeRisk(const Job& job) {
    return "someone else recorded this trace, and it would run the compiler with " +
           describeRiskyOptions(job.options);
}

} // namespace irscope
