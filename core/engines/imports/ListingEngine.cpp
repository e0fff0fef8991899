#include "core/engines/imports/ListingEngine.h"

#include "core/engines/imports/DumpFolder.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope {
namespace {

using protocol::ListingKind;

/// Intel's listings are of one kernel each, and several may have been joined.
std::vector<protocol::Listing> kernelsOfIntel(std::string_view text, ListingKind kind) {
    const std::string_view mark = kind == ListingKind::Isa ? "//.kernel " : ".kernel ";
    std::vector<protocol::Listing> kernels{{.kind = kind}};
    for (const std::string_view line : splitLines(text)) {
        if (line.starts_with(mark)) {
            if (!kernels.back().kernel.empty())
                kernels.push_back({.kind = kind});
            kernels.back().kernel = trimmed(line.substr(mark.size()));
            std::erase(kernels.back().kernel, '"');
        }
        kernels.back().text.append(line).push_back('\n');
    }
    return kernels;
}

class ListingEngine final : public Engine {
public:
    QString id() const override { return "listing"; }
    Capabilities capabilities() const override { return {.imports = true}; }

    int suitability(const Job& job, const IrFacts& /*facts*/) const override {
        return job.input.format == Format::Listing ? std::numeric_limits<int>::max() : 0;
    }

    Result<> plan(Job& job, const IrFacts& /*facts*/, const Limits& /*limits*/) const override {
        const std::string& text = job.input.bytes;
        const auto hasLine = [&](const std::string& start) {
            return text.starts_with(start) || contains(text, '\n' + start);
        };
        const bool isXe = hasLine("//.kernel ");
        const bool isVisa = !isXe && hasLine(".kernel \"");
        const QString named = isXe ? importing::deviceOfPlatform(text) : headerOfListing(text).device;
        const Vendor& vendor =
            isXe || isVisa ? intel() : *vendorOf(named.startsWith("sm_") ? "nvptx64" : "amdgcn");
        const Target given = job.options.target.isEmpty() ? Target() : TRY(Target::parse(job.options.target));
        const QString device = named.isEmpty() && given.vendor == &vendor ? given.device : named;

        job.options = {};
        job.plan.target = {.vendor = &vendor, .device = device.isEmpty() ? vendor.defaultDevice : device};
        job.plan.guessedDevice = device.isEmpty();
        job.plan.reason = device.isEmpty() ? "the device is a guess" : "imported";
        if (&vendor == &intel())
            job.plan.listings = {vendor.listings.at(isVisa ? 1 : 0)};
        return {};
    }

    Result<Ending> run(const Job& job, const RunRequest& /*request*/,
                       const Listener& listener) const override {
        const ListingFormat format = job.listings().front();
        TRY(listener.onEvent(protocol::Described{.tools = {{.name = "assembly", .version = "listing"}}}));
        TRY(listener.onEvent(protocol::withKindsByName(
            {.stage = "Input", .name = "Input", .argument = "input", .unitKind = protocol::UnitKind::None})));
        TRY(listener.onEvent(protocol::StepStarted()));
        TRY(listener.onEvent(protocol::StepFinished{.changes = {{.kind = protocol::PartKind::Source,
                                                                 .name = toBytes(job.input.fileName()),
                                                                 .text = job.input.bytes,
                                                                 .dialect = toBytes(format.dialect)}}}));
        for (protocol::Listing& listing :
             job.plan.target.isOf("intel")
                 ? kernelsOfIntel(job.input.bytes, format.kind)
                 : std::vector<protocol::Listing>{{.kind = format.kind, .text = job.input.bytes}})
            TRY(listener.onEvent(std::move(listing)));
        return Ending();
    }
};

} // namespace

std::unique_ptr<Engine> makeListingEngine() {
    return std::make_unique<ListingEngine>();
}

} // namespace irscope
