package dev.calve.extension.table;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ClassUtils;
import org.jspecify.annotations.Nullable;

/** An object with one method's result changed. Iceberg's scans cannot be subclassed. */
record Amended(Object target, String method, UnaryOperator<Object> change)
    implements InvocationHandler {

  static <T> T of(Class<T> type, T target, String method, UnaryOperator<Object> change) {
    return type.cast(
        Proxy.newProxyInstance(
            target.getClass().getClassLoader(),
            ClassUtils.getAllInterfaces(target.getClass()).toArray(Class<?>[]::new),
            new Amended(target, method, change)));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method called, Object[] arguments) throws Throwable {
    if (called.getName().equals("equals")) {
      return arguments[0] != null
          && Proxy.isProxyClass(arguments[0].getClass())
          && Proxy.getInvocationHandler(arguments[0]) instanceof Amended other
          && target.equals(other.target);
    }
    try {
      Object result = called.invoke(target, arguments);
      return called.getName().equals(method) ? change.apply(result) : result;
    } catch (InvocationTargetException thrown) {
      throw requireNonNull(thrown.getCause());
    }
  }
}
