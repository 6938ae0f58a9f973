#include "dwarfs/monte_carlo/photon/photon_tissue.hpp"

#include "common/base/text.hpp"

namespace dwarfbench::photon {
namespace {

constexpr double semi_infinite = 1e8;  // a thickness, in cm
constexpr Index most_layers = 4096;
constexpr double least_index = 0.1;
constexpr double most_index = 10;

// Each is a parameter for one layer, and an array for a file's. The defaults are Giovanelli's case.
struct Property {
  Param param;
  double Layer::* member;
};

std::vector<Property> properties() {
  const auto property = [](const char* name, double Layer::* member, const char* help, double fallback,
                           double least, double most) {
    return Property{
        {.name = name, .help = help, .fallback = fallback, .least = least, .most = most, .generator = true},
        member};
  };
  return {property("mu_a", &Layer::mu_a, "absorption coefficient, in 1/cm", 10, 0, 1e9),
          property("mu_s", &Layer::mu_s, "scattering coefficient, in 1/cm", 90, 0, 1e9),
          property("g", &Layer::g, "mean cosine of the scattering angle", 0, -1, 1),
          property("thickness", &Layer::thickness, "in cm; 1e8 or more is semi-infinite", semi_infinite, 1e-9,
                   1e30),
          property("index", &Layer::index, "refractive index", 1.5, least_index, most_index)};
}

std::string why_impossible(const Layer& layer, bool is_last) {
  if (layer.thickness < semi_infinite) return "";
  if (!is_last) return "a thickness of 1e8 or more is semi-infinite, so no layer can lie below it";
  if (layer.mu_a >= 1e-6) return "";  // so that no light reaches the depth at which it really ends
  return "a semi-infinite layer with mu_a=0, or below 1e-6, would keep some photons for ever: give it a "
         "thickness below 1e8, or let it absorb";
}

std::vector<Layer> read_layers(const Dataset& file, int count) {
  std::vector<Layer> layers(count);
  for (const auto& [param, member] : properties()) {
    if (const Index length = file.length(param.name); length != count)
      file.fail(cat("'", param.name, "' has ", length, " layers, but 'thickness' has ", count));
    const Array<double> values = file.read<double>(param.name);
    for (int i = 0; i < count; ++i) {
      try {
        layers[i].*member = std::get<double>(param.parse(value_text(values[i])));
      } catch (const InputError& error) {
        file.fail(cat("layer ", i, ": ", error.what()));
      }
    }
  }
  for (int i = 0; i < count; ++i) {
    if (const std::string why = why_impossible(layers[i], i + 1 == count); !why.empty())
      file.fail(cat("layer ", i, ": ", why));
  }
  return layers;
}

Layer layer_from(const Values& params) {
  Layer layer{};
  for (const auto& [param, member] : properties()) layer.*member = params.real(param.name);
  if (const std::string why = why_impossible(layer, true); !why.empty()) throw InputError(why);
  return layer;
}

}  // namespace

std::vector<Param> tissue_params() {
  std::vector<Param> params;
  for (const Property& property : properties()) params.push_back(property.param);
  for (const char* side : {"above", "below"}) {
    params.push_back({.name = cat("index_", side),
                      .help = cat("refractive index ", side, " the tissue"),
                      .fallback = 1.0,
                      .least = least_index,
                      .most = most_index});
  }
  return params;
}

int count_layers(const Request& request) {
  if (request.files.empty()) return 1;
  const Index layers = request.files.front().length("thickness");
  if (layers < 1 || layers > most_layers)
    request.files.front().fail(cat("tissue must have from 1 to ", most_layers, " layers, not ", layers));
  return static_cast<int>(layers);
}

Tissue make_tissue(const Request& request) {
  const Values& params = request.params;
  return {request.files.empty() ? std::vector{layer_from(params)}
                                : read_layers(request.files.front(), count_layers(request)),
          params.real("index_above"), params.real("index_below"), request.seed};
}

Dataset tissue_dataset(const Tissue& tissue) {
  Dataset dataset;
  for (const auto& [param, member] : properties()) {
    std::vector<double> values(tissue.layers.size());
    std::ranges::transform(tissue.layers, values.begin(), member);
    dataset.keep(param.name, std::move(values));
  }
  dataset.attributes = {{"index_above", tissue.index_above},
                        {"index_below", tissue.index_below},
                        {"seed", static_cast<Index>(tissue.seed)}};
  return dataset;
}

}  // namespace dwarfbench::photon
