#include "server/access.h"

#include <openssl/crypto.h>
#include <openssl/pem.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace facet::server {
namespace {

constexpr std::size_t kMaxClientNameBytes = 64;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T, class Read>
Owned<T> ReadPem(const std::string& text, Read read, void (*free)(T*)) {
  const Owned<BIO> source(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all);
  char no_password[] = "";
  return {read(source.get(), nullptr, nullptr, no_password), free};
}

// gRPC would only say that it cannot listen.
absl::Status CheckPem(const Settings& settings, const std::string& chain, const std::string& key,
                      const std::string& roots) {
  const auto certificate = ReadPem(chain, PEM_read_bio_X509, X509_free);
  const auto private_key = ReadPem(key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!certificate) return absl::InvalidArgumentError(settings.tls_cert + " is not a PEM certificate");
  if (!private_key) return absl::InvalidArgumentError(settings.tls_key + " is not an unencrypted PEM key");
  if (X509_check_private_key(certificate.get(), private_key.get()) != 1) {
    return absl::InvalidArgumentError(settings.tls_key + " is not the key of " + settings.tls_cert);
  }
  if (!roots.empty() && !ReadPem(roots, PEM_read_bio_X509, X509_free)) {
    return absl::InvalidArgumentError(settings.tls_client_ca + " is not a PEM certificate");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Credentials(const Settings& settings) {
  if (settings.tls_cert.empty() && settings.tls_key.empty() && settings.tls_client_ca.empty()) {
    return grpc::InsecureServerCredentials();
  }
  if (settings.tls_cert.empty() || settings.tls_key.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  const auto chain = wire::ReadCredential(settings.tls_cert);
  const auto key = wire::ReadCredential(settings.tls_key);
  const auto roots = wire::ReadCredential(settings.tls_client_ca);
  absl::Status status = chain.status();
  status.Update(key.status());
  status.Update(roots.status());
  if (status.ok()) status = CheckPem(settings, *chain, *key, *roots);
  if (!status.ok()) return status;
  grpc::SslServerCredentialsOptions options(roots->empty()
                                                ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                                : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = *roots;
  options.pem_key_cert_pairs.push_back({*key, *chain});
  return grpc::SslServerCredentials(options);
}

std::string Metadata(const grpc::ServerContext& context, const char* key) {
  const auto entry = context.client_metadata().find(key);
  return entry == context.client_metadata().end() ? "" : std::string(entry->second.begin(), entry->second.end());
}

}  // namespace

absl::StatusOr<Access> Access::Load(const Settings& settings, const wire::Address& address) {
  if (!address.IsLocal() && !settings.insecure) {
    const bool authenticated = !settings.token_file.empty() || !settings.tls_client_ca.empty();
    if (!authenticated || settings.tls_cert.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          address.ToString(), " is open to other machines, ",
          authenticated ? "and tokens would reach it in the clear: give --tls-cert and --tls-key"
                        : "and anyone could use it: give --tls-cert and --tls-key with --token-file or --tls-client-ca",
          ", or accept that with --insecure"));
    }
  }
  Access access;
  auto credentials = Credentials(settings);
  if (!credentials.ok()) return credentials.status();
  access.credentials_ = *std::move(credentials);
  if (!settings.token_file.empty()) {
    auto tokens = wire::ReadTokens(settings.token_file);
    if (!tokens.ok()) return tokens.status();
    access.tokens_ = *std::move(tokens);
  }
  return access;
}

absl::StatusOr<Share> Access::Identify(const grpc::ServerContext& context) const {
  const std::string peer = context.peer();  // Such as ipv4:192.0.2.1:40000.
  std::string principal = peer.substr(0, peer.rfind(':'));
  if (!tokens_.empty()) {
    const std::string header = Metadata(context, wire::kAuthorizationKey);
    if (!absl::StartsWithIgnoreCase(header, wire::kBearer)) {
      return absl::UnauthenticatedError("the server requires a bearer token");
    }
    const std::string given = header.substr(sizeof wire::kBearer - 1);
    const auto match = std::ranges::find_if(tokens_, [&](const std::string& token) {
      return token.size() == given.size() && CRYPTO_memcmp(token.data(), given.data(), token.size()) == 0;
    });
    if (match == tokens_.end()) return absl::UnauthenticatedError("the server does not accept this bearer token");
    absl::StrAppend(&principal, " token#", match - tokens_.begin() + 1);
  }
  if (const auto authentication = context.auth_context()) {
    for (const grpc::string_ref& name : authentication->GetPeerIdentity()) {
      principal.append(" ").append(name.begin(), name.end());
    }
  }
  const std::string name = Metadata(context, wire::kClientNameKey).substr(0, kMaxClientNameBytes);
  return Share{principal, name.empty() ? peer : name, ""};
}

}  // namespace facet::server
