#include "client/cli/commands.h"
#include "client/cli/navigation_flags.h"

namespace facet::cli {
namespace {

void AddPaperFlags(Command& command, v1::Options* options) {
  command.Group("Stages (a length left unset is measured from the cloud)");
  command.Number({"--beta", "METRES", "Join points this close in the outlier graph"},
                 [=](double v) { options->set_beta(v); });
  command.Number({"--min-log-trees", "NUMBER", "Drop compact components with a lower log of spanning trees"},
                 [=](double v) { options->set_min_log_trees(v); });
  command.Number({"--sample-spacing", "METRES", "The least size of a sampling cell"},
                 [=](double v) { options->set_sample_spacing(v); });
  command.Count({"--neighbours", "N", "Neighbours of each sample"},
                [=](std::uint32_t v) { options->set_neighbours(v); });
  command.Count({"--words", "N", "Normal words"}, [=](std::uint32_t v) { options->set_words(v); });
  command.Choice({"--distance", "by_word|by_angle", "The edge weight: equation 4, or equation 3 alone"},
                 [=](int v) { options->set_distance(static_cast<v1::Options::Distance>(v)); });
  command.Number({"--merge-threshold", "NUMBER", "The constant k of efficient segmentation"},
                 [=](double v) { options->set_merge_threshold(v); });
  command.Count({"--min-region-points", "N", "Fuse or drop smaller clusters"},
                [=](std::uint32_t v) { options->set_min_region_points(v); });
  command.Number({"--noise", "METRES", "The standard deviation of the sensor's noise"},
                 [=](double v) { options->set_noise(v); });
  command.Number({"--psi", "NUMBER", "The weight of the region count in S_AIC"},
                 [=](double v) { options->set_psi(v); });
  command.Count({"--seed", "N", "Seeds k-means and the score's pairs"}, [=](std::uint32_t v) { options->set_seed(v); });
}

}  // namespace

void AddFrameFlags(Command& command, FrameFlags& frame) {
  v1::FrameHeader* header = &frame.header;
  v1::Options* options = header->mutable_options();
  command.Group("Segmentation");
  command.Number({"--scale", "METRES", "Smooth away smaller detail: 0.1 keeps steps, 0.5 makes them a ramp"},
                 [=](double v) { options->set_scale(v); });
  command.Choice({"--outliers", "scene|object|off", "Drop strays (default), all but the main object, or nothing"},
                 [=](int v) { options->set_outliers(static_cast<v1::Options::Outliers>(v)); });
  command.Choice({"--refine", "on|off", "Off gives the result of the paper's stages alone"},
                 [=](int v) { options->set_refine(v == 0); });
  command.Vector({"--viewpoint", "X,Y,Z", "The sensor's position, in the cloud's coordinates"},
                 [=](const Vector3& v) { header->mutable_viewpoint()->Assign(v.begin(), v.end()); });
  command.Vector({"--up", "X,Y,Z", "The up direction (default 0,0,1; a level camera's is 0,-1,0)"},
                 [=](const Vector3& v) { header->mutable_up()->Assign(v.begin(), v.end()); });
  command.Choice({"--unit", "m|cm|mm", "The unit of the cloud's coordinates (default m)"},
                 [=](int v) { options->set_unit(static_cast<v1::Options::Unit>(v)); });
  AddPaperFlags(command, options);
  AddNavigationFlags(command, options);

  command.Group("Slow links");
  command.Switch({"--quantise", "", "Send 6 bytes a point, and imply --compact"}, frame.quantise);
  command.Number({"--max-error", "METRES", "Refuse to quantise if a coordinate would move further (default 0.005)"},
                 [&frame](double v) { frame.max_error = v; });
  command.Switch({"--compact", "", "Have the answer narrowed and compressed, without loss"},
                 [=] { header->set_compact_answer(true); });
  command.Number({"--deadline-ms", "MS", "Give a cloud up if its result takes longer"},
                 [=](double v) { header->set_deadline_ms(v); });
}

void AddConnectionFlags(Command& command, client::Connection& connection) {
  command.Group("Server");
  command.Text(
      {"--server", "HOST:PORT", "One or more, with commas between (default: start a private one)", "FACET_SERVER"},
      connection.address);
  command.Switch({"--tls", "", "Use TLS, trusting the system's authorities", "FACET_TLS"}, connection.tls);
  command.Text({"--tls-ca", "FILE", "Use TLS, trusting these authorities", "FACET_TLS_CA"}, connection.ca_file);
  command.Text({"--tls-cert", "FILE", "This client's certificate", "FACET_TLS_CERT"}, connection.cert_file);
  command.Text({"--tls-key", "FILE", "Its key", "FACET_TLS_KEY"}, connection.key_file);
  command.Text({"--tls-server-name", "NAME", "The name on the server's certificate", "FACET_TLS_SERVER_NAME"},
               connection.server_name);
  command.Text({"--token-file", "FILE", "Holds a bearer token", "FACET_TOKEN_FILE"}, connection.token_file);
  command.Number({"--wait", "SECONDS", "Wait for a server that is not up yet", "FACET_WAIT"},
                 [&connection](double v) { connection.wait = absl::Seconds(v); });
  command.Text({"--backend", "auto|cpu|cuda", "The private server's back end"},
               [&connection](const std::string& v) { connection.private_server_flags.push_back("--backend=" + v); });
}

}  // namespace facet::cli
