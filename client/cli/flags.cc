#include "client/cli/commands.h"
#include "client/cli/option_flags.h"

namespace facet::cli {

void AddFrameFlags(Command& command, FrameFlags& frame) {
  v1::FrameHeader* header = &frame.header;
  // An option that is not named here still gets its flag, from AddRest.
  OptionFlags options(command, header->mutable_options());
  command.Group("Segmentation");
  options.Add({"scale", "outliers", "refine", "unit"});
  command.Vector({"--viewpoint", "X,Y,Z", "The sensor's position, in the cloud's coordinates"},
                 [=](const Vector3& v) { header->mutable_viewpoint()->Assign(v.begin(), v.end()); });
  command.Vector({"--up", "X,Y,Z", "The up direction (default 0,0,1; a level camera's is 0,-1,0)"},
                 [=](const Vector3& v) { header->mutable_up()->Assign(v.begin(), v.end()); });

  command.Group("Stages");
  options.AddRest("");

  command.Group("Robot (any of these marks where it can stand and what it can cross)");
  options.AddAs("--robot", "navigation.robot.type");
  options.AddAs("--robot-width", "navigation.robot.width");
  options.AddAs("--robot-height", "navigation.robot.height");
  options.AddRest("navigation.robot");

  command.Group("Points to ignore");
  options.Add({"navigation.min_range", "navigation.max_range"});
  options.AddList("navigation.body_box", "X0,Y0,Z0,X1,Y1,Z1", "six numbers: a low corner, then a high one");

  command.Group("Navigation");
  options.AddRest("navigation");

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
