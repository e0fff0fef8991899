#include "core/replay/Consent.h"

#include "core/engines/Registry.h"
#include "core/support/Words.h"

#include <QDir>
#include <QMessageAuthenticationCode>
#include <QRandomGenerator>
#include <QRegularExpression>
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

/// A plan comes from the trace too, so even what irscope would have made up by itself may be anything.
bool needsConsent(const Job& job) {
    static const QRegularExpression harmless(
        R"(\A-(amdgpu-internalize-symbols|enable-memcpyopt-without-libcalls|(relocation-model|fp-contract)=\w+)\z)");
    return job.options.needsConsent() || !job.plan.cc1.empty() ||
           job.plan.impliedOptions.filter(harmless) != job.plan.impliedOptions;
}

QString describeRisk(const Job& job) {
    QStringList parts{describeRiskyOptions(job.options)};
    if (!job.plan.cc1.empty() || !job.plan.impliedOptions.empty())
        parts << "the line " + shellQuoted(job.plan.cc1.empty() ? job.plan.impliedOptions : job.plan.cc1);
    parts.removeAll(QString());
    return "someone else recorded this trace, and it would run the compiler with " + parts.join(" and ");
}

} // namespace

QString signatureOf(const Job& job, const QString& jobText) {
    const QByteArray key = needsConsent(job) && !capabilitiesOf(job).imports ? userKey() : QByteArray();
    if (key.isEmpty())
        return {};
    return QMessageAuthenticationCode::hash(jobText.toUtf8() +
                                                QByteArray::fromStdString(hashOf(job.input.bytes)),
                                            key, QCryptographicHash::Sha256)
        .toHex();
}

std::optional<Permit> Permit::ask(const Trace& trace, const std::function<bool(const QString&)>& agrees) {
    return Permit().covers(trace) || agrees(describeRisk(trace.job()))
               ? std::optional(Permit(trace.jobText()))
               : std::nullopt;
}

bool Permit::covers(const Trace& trace) const {
    const QString& signature = trace.run().signature;
    return !needsConsent(trace.job()) || jobText_ == trace.jobText() ||
           (!signature.isEmpty() && signature == signatureOf(trace.job(), trace.jobText()));
}

Result<> Permit::check(const Trace& trace, const QString& need) const {
    if (covers(trace))
        return {};
    return fail(need + ", but " + describeRisk(trace.job()), "If you trust it, add --trust.");
}

QString describeRiskyOptions(const JobOptions& options) {
    QStringList parts;
    if (!options.command.empty())
        parts << "the command " + options.compileCommand().toString();
    if (!options.compilerOptions.empty())
        parts << "the options " + joinOptions(options.compilerOptions);
    if (!options.environment.empty())
        parts << "the variables " + options.environment.join(u' ');
    if (!options.ocloc.isEmpty())
        parts << "the program " + options.ocloc;
    if (!options.plugins.empty())
        parts << "the plugins " + options.plugins.join(u' ');
    return parts.join(" and ");
}

} // namespace irscope
