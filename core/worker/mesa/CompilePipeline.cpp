// Has one of Mesa's Vulkan drivers compile a pipeline, with no loader and no GPU, and prints what it reports.
//
// usage: compile-pipeline DRIVER.so pipeline.txt
// Exit status: 0 compiled; 1 the driver refused; 2 wrong use; 3 the device lacks a feature.
//
// Reproducers hold a copy of this file, so it needs nothing but Vulkan's header. Each line of the description
// is one of:
//   stage BIT FILE ENTRY        a VkShaderStageFlagBits, a file of SPIR-V, and its entry point
//   needs NAME                  a feature or an extension
//   binding SET NUMBER TYPE COUNT
//   push BYTES
//   constant ID BYTES BITS      a specialisation constant
//   attribute LOCATION FORMAT   of the vertices
//   color LOCATION FORMAT       an attachment
//   depth FORMAT
//   topology NUMBER POINTS      a VkPrimitiveTopology, and the control points of a patch
#include <vulkan/vulkan.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>

namespace {

struct Description {
    struct Stage {
        std::uint32_t bit = 0;
        std::string file;
        std::string entry;
    };

    std::vector<Stage> stages;
    std::vector<std::string> needs;
    std::map<std::uint32_t, std::vector<VkDescriptorSetLayoutBinding>> sets;
    std::uint32_t pushBytes = 0;
    std::vector<VkSpecializationMapEntry> constants;
    std::vector<std::uint64_t> constantBits;
    std::vector<VkVertexInputAttributeDescription> attributes;
    std::vector<VkFormat> colors;
    VkFormat depth = VK_FORMAT_UNDEFINED;
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    std::uint32_t controlPoints = 3;
};

constexpr std::uint32_t kAttributeBytes = 32;

[[noreturn]] void quit(int status, const std::string& why) {
    std::cout << std::flush;
    std::cerr << "error: " << why << '\n';
    std::_Exit(status);
}

std::uint32_t countOf(const auto& items) {
    return static_cast<std::uint32_t>(items.size());
}

void readLine(const std::string& line, Description& pipeline) {
    std::istringstream words(line);
    const auto number = [&] {
        std::uint64_t value = 0;
        words >> value;
        return value;
    };
    const auto small = [&] { return static_cast<std::uint32_t>(number()); };
    std::string key;
    words >> key;
    if (key == "stage") {
        Description::Stage& stage = pipeline.stages.emplace_back(Description::Stage{.bit = small()});
        std::getline(words >> stage.file >> std::ws, stage.entry);
    } else if (key == "needs") {
        words >> pipeline.needs.emplace_back();
    } else if (key == "binding") {
        std::vector<VkDescriptorSetLayoutBinding>& set = pipeline.sets[small()];
        set.push_back({.binding = small(),
                       .descriptorType = static_cast<VkDescriptorType>(small()),
                       .descriptorCount = small(),
                       .stageFlags = VK_SHADER_STAGE_ALL});
    } else if (key == "push") {
        pipeline.pushBytes = small();
    } else if (key == "constant") {
        pipeline.constants.push_back(
            {.constantID = small(), .offset = 8 * countOf(pipeline.constants), .size = small()});
        pipeline.constantBits.push_back(number());
    } else if (key == "attribute") {
        pipeline.attributes.push_back({.location = small(),
                                       .format = static_cast<VkFormat>(small()),
                                       .offset = kAttributeBytes * countOf(pipeline.attributes)});
    } else if (key == "color") {
        const std::uint32_t location = small();
        pipeline.colors.resize(std::max(countOf(pipeline.colors), location + 1));
        pipeline.colors[location] = static_cast<VkFormat>(small());
    } else if (key == "depth") {
        pipeline.depth = static_cast<VkFormat>(small());
    } else if (key == "topology") {
        pipeline.topology = static_cast<VkPrimitiveTopology>(small());
        pipeline.controlPoints = small();
    }
}

void check(VkResult result, const char* what) {
    if (result < VK_SUCCESS)
        quit(1,
             std::string("the driver could not make ") + what + " (VkResult " + std::to_string(result) + ')');
}

/// Vulkan's way to hand out a list: first its size, and then its items.
template <typename Item>
std::vector<Item> listOf(const Item& blank, auto function, auto... arguments) {
    std::uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count, blank);
    function(arguments..., &count, items.data());
    return items;
}

#define DRIVER(name) reinterpret_cast<PFN_##name>(find_(instance_, #name))

class Driver {
public:
    Driver(const char* path, const Description& pipeline) : pipeline_(pipeline) {
        void* library = dlopen(path, RTLD_NOW);
        if (library == nullptr)
            quit(2, dlerror()); // NOLINT(concurrency-mt-unsafe): there is one thread
        find_ = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vk_icdGetInstanceProcAddr"));
        const auto negotiate = reinterpret_cast<VkResult (*)(std::uint32_t*)>(
            dlsym(library, "vk_icdNegotiateLoaderICDInterfaceVersion"));
        if (find_ == nullptr || negotiate == nullptr)
            quit(2, std::string(path) + " is no Vulkan driver");
        std::uint32_t version = 5;
        negotiate(&version);

        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .apiVersion = VK_API_VERSION_1_3};
        const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                            .pApplicationInfo = &application};
        check(DRIVER(vkCreateInstance)(&instance, nullptr, &instance_), "an instance");
        const std::vector<VkPhysicalDevice> all =
            listOf(VkPhysicalDevice(), DRIVER(vkEnumeratePhysicalDevices), instance_);
        if (all.empty())
            quit(2, "the driver does not know this device");
        createDevice(all.front());
    }

    VkPipeline compile() const {
        std::vector<VkPipelineShaderStageCreateInfo> stages;
        const VkSpecializationInfo constants{.mapEntryCount = countOf(pipeline_.constants),
                                             .pMapEntries = pipeline_.constants.data(),
                                             .dataSize = 8 * pipeline_.constantBits.size(),
                                             .pData = pipeline_.constantBits.data()};
        stages.reserve(pipeline_.stages.size());
        for (const Description::Stage& stage : pipeline_.stages)
            stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                              .stage = static_cast<VkShaderStageFlagBits>(stage.bit),
                              .module = createModule(stage.file),
                              .pName = stage.entry.c_str(),
                              .pSpecializationInfo = &constants});
        VkPipelineLayout layout = createLayout();
        // What the driver has dumped so far is about its own shaders.
        std::cerr << "\n*** The pipeline starts\n";
        if (stages.front().stage != VK_SHADER_STAGE_COMPUTE_BIT)
            return compileGraphics(stages, layout);
        const VkComputePipelineCreateInfo compute{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                                  .flags = kCapture,
                                                  .stage = stages.front(),
                                                  .layout = layout};
        VkPipeline result = nullptr;
        check(DRIVER(vkCreateComputePipelines)(device_, nullptr, 1, &compute, nullptr, &result),
              "the pipeline");
        return result;
    }

    void report(VkPipeline compiled) const {
        const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = compiled};
        VkPipelineExecutableInfoKHR part{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                         .pipeline = compiled};
        for (const auto& executable : listOf(
                 VkPipelineExecutablePropertiesKHR{.sType =
                                                       VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR},
                 DRIVER(vkGetPipelineExecutablePropertiesKHR), device_, &whole)) {
            std::cout << "*** executable " << executable.stages << ' ' << executable.subgroupSize << ' '
                      << executable.name << '\n';
            for (const auto& statistic : listOf(
                     VkPipelineExecutableStatisticKHR{
                         .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR},
                     DRIVER(vkGetPipelineExecutableStatisticsKHR), device_, &part))
                if (statistic.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
                    std::cout << "*** statistic " << statistic.value.u64 << ' ' << statistic.name << '\n';
            std::cout << assemblyOf(part) << '\n';
            ++part.executableIndex;
        }
    }

private:
    static constexpr VkPipelineCreateFlags kCapture =
        VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
        VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

    /// It has every feature but robustness, which would add checks to the code.
    void createDevice(VkPhysicalDevice physical) {
        VkPhysicalDeviceMeshShaderFeaturesEXT mesh{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
        VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR reports{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
        VkPhysicalDeviceVulkan13Features later{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                               .pNext = &reports};
        VkPhysicalDeviceVulkan12Features middle{
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &later};
        VkPhysicalDeviceFeatures2 first{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                        .pNext = &middle};
        if (std::ranges::count(pipeline_.needs, VK_EXT_MESH_SHADER_EXTENSION_NAME) > 0)
            reports.pNext = &mesh;
        DRIVER(vkGetPhysicalDeviceFeatures2)(physical, &first);
        first.features.robustBufferAccess = later.robustImageAccess = VK_FALSE;

        std::map<std::string, bool> has{{"shaderFloat64", first.features.shaderFloat64},
                                        {"shaderInt64", first.features.shaderInt64},
                                        {"shaderInt16", first.features.shaderInt16},
                                        {"shaderFloat16", middle.shaderFloat16},
                                        {"shaderInt8", middle.shaderInt8},
                                        {"shaderBufferInt64Atomics", middle.shaderBufferInt64Atomics}};
        for (const auto& extension :
             listOf(VkExtensionProperties(), DRIVER(vkEnumerateDeviceExtensionProperties), physical, nullptr))
            has[extension.extensionName] = true;
        std::vector<const char*> extensions{VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
        for (const std::string& need : pipeline_.needs) {
            if (!has[need])
                quit(3, "the device lacks " + need);
            if (need.starts_with("VK_"))
                extensions.push_back(need.c_str());
        }

        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueCount = 1,
                                            .pQueuePriorities = &priority};
        const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                        .pNext = &first,
                                        .queueCreateInfoCount = 1,
                                        .pQueueCreateInfos = &queue,
                                        .enabledExtensionCount = countOf(extensions),
                                        .ppEnabledExtensionNames = extensions.data()};
        check(DRIVER(vkCreateDevice)(physical, &device, nullptr, &device_), "a device");
    }

    VkShaderModule createModule(const std::string& file) const {
        std::ifstream in(file, std::ios::binary | std::ios::ate);
        if (!in)
            quit(2, "cannot read " + file);
        std::vector<std::uint32_t> words(static_cast<std::size_t>(in.tellg()) / 4);
        in.seekg(0).read(reinterpret_cast<char*>(words.data()), 4 * std::ssize(words));
        const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = 4 * words.size(),
                                            .pCode = words.data()};
        VkShaderModule module = nullptr;
        check(DRIVER(vkCreateShaderModule)(device_, &info, nullptr, &module), "a shader module");
        return module;
    }

    VkPipelineLayout createLayout() const {
        std::vector<VkDescriptorSetLayout> sets(pipeline_.sets.empty() ? 0
                                                                       : pipeline_.sets.rbegin()->first + 1);
        for (std::uint32_t index = 0; index < sets.size(); ++index) {
            VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
            if (const auto bindings = pipeline_.sets.find(index); bindings != pipeline_.sets.end()) {
                set.bindingCount = countOf(bindings->second);
                set.pBindings = bindings->second.data();
            }
            check(DRIVER(vkCreateDescriptorSetLayout)(device_, &set, nullptr, &sets[index]),
                  "a descriptor set's layout");
        }
        const VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_ALL, .size = pipeline_.pushBytes};
        const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .setLayoutCount = countOf(sets),
                                              .pSetLayouts = sets.data(),
                                              .pushConstantRangeCount = push.size > 0 ? 1U : 0U,
                                              .pPushConstantRanges = &push};
        VkPipelineLayout layout = nullptr;
        check(DRIVER(vkCreatePipelineLayout)(device_, &info, nullptr, &layout), "the pipeline's layout");
        return layout;
    }

    VkPipeline compileGraphics(const std::vector<VkPipelineShaderStageCreateInfo>& stages,
                               VkPipelineLayout layout) const {
        const VkVertexInputBindingDescription buffer{.stride =
                                                         kAttributeBytes * countOf(pipeline_.attributes)};
        const VkPipelineVertexInputStateCreateInfo vertices{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = 1,
            .pVertexBindingDescriptions = &buffer,
            .vertexAttributeDescriptionCount = countOf(pipeline_.attributes),
            .pVertexAttributeDescriptions = pipeline_.attributes.data()};
        const VkPipelineInputAssemblyStateCreateInfo assembly{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = pipeline_.topology};
        const VkPipelineTessellationStateCreateInfo patches{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
            .patchControlPoints = pipeline_.controlPoints};
        const VkPipelineViewportStateCreateInfo viewport{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .scissorCount = 1};
        const VkPipelineRasterizationStateCreateInfo raster{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo samples{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
        const VkBool32 hasDepth = pipeline_.depth != VK_FORMAT_UNDEFINED ? VK_TRUE : VK_FALSE;
        const VkPipelineDepthStencilStateCreateInfo depth{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = hasDepth,
            .depthWriteEnable = hasDepth,
            .depthCompareOp = VK_COMPARE_OP_LESS};
        const std::vector<VkPipelineColorBlendAttachmentState> writes(pipeline_.colors.size(),
                                                                      {.colorWriteMask = 0xf});
        const VkPipelineColorBlendStateCreateInfo blend{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = countOf(writes),
            .pAttachments = writes.data()};
        const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
        const VkPipelineDynamicStateCreateInfo dynamic{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
            .dynamicStateCount = countOf(states),
            .pDynamicStates = states.data()};
        const VkPipelineRenderingCreateInfo rendering{.sType =
                                                          VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                      .colorAttachmentCount = countOf(pipeline_.colors),
                                                      .pColorAttachmentFormats = pipeline_.colors.data(),
                                                      .depthAttachmentFormat = pipeline_.depth};
        const VkGraphicsPipelineCreateInfo graphics{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                    .pNext = &rendering,
                                                    .flags = kCapture,
                                                    .stageCount = countOf(stages),
                                                    .pStages = stages.data(),
                                                    .pVertexInputState = &vertices,
                                                    .pInputAssemblyState = &assembly,
                                                    .pTessellationState = &patches,
                                                    .pViewportState = &viewport,
                                                    .pRasterizationState = &raster,
                                                    .pMultisampleState = &samples,
                                                    .pDepthStencilState = &depth,
                                                    .pColorBlendState = &blend,
                                                    .pDynamicState = &dynamic,
                                                    .layout = layout};
        VkPipeline result = nullptr;
        check(DRIVER(vkCreateGraphicsPipelines)(device_, nullptr, 1, &graphics, nullptr, &result),
              "the pipeline");
        return result;
    }

    /// It is the last of an executable's representations.
    std::string assemblyOf(const VkPipelineExecutableInfoKHR& executable) const {
        const auto fetch = DRIVER(vkGetPipelineExecutableInternalRepresentationsKHR);
        auto all = listOf(
            VkPipelineExecutableInternalRepresentationKHR{
                .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR},
            fetch, device_, &executable);
        if (all.empty())
            return {};
        std::string text(all.back().dataSize + 1, '\0');
        all.back().pData = text.data();
        std::uint32_t count = countOf(all);
        fetch(device_, &executable, &count, all.data());
        return text.substr(0, text.find('\0'));
    }

    const Description& pipeline_;
    PFN_vkGetInstanceProcAddr find_ = nullptr;
    VkInstance instance_ = nullptr;
    VkDevice device_ = nullptr;
};

} // namespace

int main(int argc, char** argv) {
    if (argc != 3)
        quit(2, "usage: compile-pipeline DRIVER.so pipeline.txt");
    Description pipeline;
    std::ifstream in(argv[2]);
    for (std::string line; std::getline(in, line);)
        readLine(line, pipeline);
    if (pipeline.stages.empty())
        quit(2, std::string(argv[2]) + " names no stage");
    const Driver driver(argv[1], pipeline);
    driver.report(driver.compile());
    std::cout << std::flush;
    std::_Exit(0); // a device that is none need not be taken down
}
