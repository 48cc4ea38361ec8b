package dev.calve.service.http;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.calve.core.CalveException;
import dev.calve.core.Json;
import dev.calve.core.UserInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Reads a request's body. A field that is not known is an error, since it may be a typo. */
public final class StrictJson {
  public static final int MAX_BYTES = 1 << 20;
  public static final String TOO_LARGE = "The body is larger than 1 MiB.";

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(16).build())
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .build())
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .build();

  private StrictJson() {}

  /** A mistake is a usage error. */
  public static <T> T read(InputStream body, Class<T> type, String... required) {
    try {
      byte[] content = body.readNBytes(MAX_BYTES + 1);
      if (content.length > MAX_BYTES) {
        throw new ApiException(413, TOO_LARGE);
      }
      JsonNode tree = content.length == 0 ? MAPPER.createObjectNode() : MAPPER.readTree(content);
      if (!tree.isObject()) {
        throw CalveException.usage("The body must be a JSON object.");
      }
      T value = MAPPER.treeToValue(tree, type);
      for (String field : required) {
        if (!tree.hasNonNull(field)) {
          throw CalveException.usage("The field '%s' is missing.".formatted(field));
        }
      }
      return value;
    } catch (UnrecognizedPropertyException e) {
      List<String> known = e.getKnownPropertyIds().stream().map(String::valueOf).sorted().toList();
      throw CalveException.usage(
          "Unknown field '%.100s'. Did you mean '%s'?"
              .formatted(e.getPropertyName(), UserInput.nearest(e.getPropertyName(), known)));
    } catch (JsonMappingException e) {
      throw CalveException.usage(wrongValue(e));
    } catch (StreamConstraintsException e) {
      throw CalveException.usage("The body is nested over 16 levels deep, or a value is too long.");
    } catch (JsonProcessingException e) {
      throw CalveException.usage("The body is not valid JSON: " + e.getOriginalMessage());
    } catch (IOException e) {
      throw CalveException.usage("The body cannot be read as JSON.");
    }
  }

  private static String wrongValue(JsonMappingException e) {
    if (e.getCause() instanceof CalveException cause) {
      return CalveException.describe(cause);
    }
    if (e.getPath().isEmpty()) {
      return "The body is not valid JSON: more follows its first value.";
    }
    String field = e.getPath().get(0).getFieldName();
    if (e instanceof InvalidFormatException format && format.getTargetType().isEnum()) {
      return "'%s' must be one of %s."
          .formatted(field, Json.text(format.getTargetType().getEnumConstants()));
    }
    return "'%s' has a value of the wrong type.".formatted(field);
  }
}
